package link

// position is how far a response has been read, by the ids of its events. Several may share one, and a frame without an id shares the last.
type position struct {
	// lastID is what a reconnection asks to go on after.
	lastID string
	// applied counts the frames under each id that have been passed on, and those without an id under "\n" and the one before them.
	applied map[string]int
	shared  bool
	// before is the id before the newest.
	newest, before string
}

// isNew reports whether a frame has not been applied in an earlier attempt.
func (l *Link) isNew(id string) bool {
	if l.applied == nil {
		l.applied = map[string]int{}
	}
	if l.counted == nil {
		l.counted, l.current = map[string]int{}, l.lastID
	}
	key := "\n" + l.current
	if id != "" {
		key, l.current = id, id
	}
	if l.counted[key]++; l.counted[key] <= l.applied[key] && l.current != "" {
		return false
	}
	if l.applied[key]++; id != "" {
		if id != l.newest {
			l.before, l.newest = l.newest, id
		}
		// The newest id may have more events, which the server would not send if we named it.
		if l.lastID, l.shared = id, l.shared || l.applied[key] > 1; l.shared {
			l.lastID = l.before
		}
		l.reconnects = 0
	}
	return true
}
