package change

import "github.com/agui-wasm/agui-wasm/core/internal/jsonv"

// Diff records the changes that turn before into after, so that what is the same keeps its identity in the host.
func (l *Log) Diff(path Path, before, after *jsonv.Value) {
	switch kind := after.Kind(); {
	case jsonv.SameText(before, after):
	case kind == jsonv.Object && before.Kind() == kind:
		l.diffMembers(path, before, after, l.Diff)
	case kind == jsonv.Array && before.Kind() == kind:
		l.diffItems(path, before.Members(), after.Members())
	case !jsonv.Equal(before, after):
		l.Set(path, after)
	}
}

// diffItems pairs items from both ends while their ids agree, and splices what lies between.
func (l *Log) diffItems(path Path, before, after []jsonv.Member) {
	paired := func(from, to int) bool {
		old, next := before[from].Value, after[to].Value
		if jsonv.SameText(old, next) {
			return true
		}
		if !jsonv.Equal(old.Get("id"), next.Get("id")) {
			return false
		}
		l.Diff(append(path, Index(from)), old, next)
		return true
	}
	start, oldEnd, newEnd := 0, len(before), len(after)
	for start < min(oldEnd, newEnd) && paired(start, start) {
		start++
	}
	for start < min(oldEnd, newEnd) && paired(oldEnd-1, newEnd-1) {
		oldEnd--
		newEnd--
	}
	if start == oldEnd && start == newEnd {
		return
	}
	inserted := make([]*jsonv.Value, newEnd-start)
	for i := range inserted {
		inserted[i] = after[start+i].Value
	}
	l.Splice(append(path, Index(start)), oldEnd-start, inserted...)
}

// SetMembers is Diff for objects, one level deep. Unlike a splice, its changes are
// harmless to an object that the app has changed in the same way already.
func (l *Log) SetMembers(path Path, before, after *jsonv.Value) {
	if !jsonv.SameText(before, after) {
		l.diffMembers(path, before, after, func(path Path, before, after *jsonv.Value) {
			if !jsonv.Equal(before, after) {
				l.Set(path, after)
			}
		})
	}
}

func (l *Log) diffMembers(path Path, before, after *jsonv.Value, differ func(path Path, before, after *jsonv.Value)) {
	for _, member := range before.Members() {
		if after.Get(member.Key) == nil {
			l.Set(append(path, Key(member.Key)), nil)
		}
	}
	for _, member := range after.Members() {
		differ(append(path, Key(member.Key)), before.Get(member.Key), member.Value)
	}
}
