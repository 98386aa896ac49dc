// Package journal records who changed the agent's state, so that the state can go back with a turn.
//
// The state of a branch is what these changes give, in their order: all of the
// app's, and those of the runs and handlers on that branch. The first is the whole state.
package journal

import (
	"slices"

	"github.com/agui-wasm/agui-wasm/core/internal/history"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
)

// Journal keeps its entries in the Changes of steps, as {n, app?, delta}. A delta is JSON text, which a host cannot round.
type Journal struct {
	history *history.History
	count   int           // the entries so far; with none, there is nothing to take back
	writer  *history.Step // who has changed the state since the last entry; nil is the app
	mark    *jsonv.Value  // the state as of the last entry, if that is at hand
}

// Open returns the journal of a tree.
func Open(h *history.History) Journal {
	j := Journal{history: h}
	history.Walk(h.Path, func(s *history.Step) {
		for _, entry := range s.Changes.Members() {
			j.count = max(j.count, entry.Value.Get("n").Int(0)+1)
		}
		if s.Writing && s.Held() {
			j.writer = s
		}
	})
	return j
}

// Attribute comes before a change to state by a step's run or handler or, if writer is nil, by the app.
func (j *Journal) Attribute(writer *history.Step, state *jsonv.Value) {
	if writer == j.writer {
		return
	}
	if j.count == 0 {
		j.mark = state.Clone()
		j.add(j.history.Path[0], true, jsonv.NewObject().Set("set", j.mark))
	}
	j.Close(state)
	if j.writer = writer; writer != nil {
		writer.Writing = true
		j.history.Changed(writer)
	}
}

// Close makes an entry of the changes since the last one.
func (j *Journal) Close(state *jsonv.Value) {
	holder := j.writer
	if holder != nil {
		holder.Writing = false
		j.history.Changed(holder)
	} else if path := j.history.Path; len(path) > 0 {
		holder = path[max(0, j.history.End()-1)]
	}
	if j.count > 0 && holder != nil {
		if j.mark == nil {
			j.mark = j.Replay()
		}
		if delta := between(j.mark, state); delta != nil {
			j.add(holder, j.writer == nil, delta)
			j.mark = state.Clone()
		}
	}
	j.writer = nil
}

// CloseRun is Close, unless the changes are the app's, which it may make at each keystroke.
func (j *Journal) CloseRun(state *jsonv.Value) {
	if j.writer != nil {
		j.Close(state)
	}
}

func (j *Journal) add(holder *history.Step, byApp bool, delta *jsonv.Value) {
	entry := jsonv.NewObject().Set("n", jsonv.NewInt(j.count)).Set("delta", delta.Stringify())
	if byApp {
		entry.Set("app", jsonv.True())
	}
	j.count++
	holder.Changes = jsonv.Appended(holder.Changes, entry)
	j.history.Changed(holder)
}

// Replay returns the state of the path, or nil if no run has changed the state. Close comes before a change of path.
func (j *Journal) Replay() (state *jsonv.Value) {
	byNumber := map[int][]*jsonv.Value{}
	history.Walk(j.history.Path, func(s *history.Step) {
		for _, member := range s.Changes.Members() {
			if entry := member.Value; s.Held() || entry.Get("app").IsTrue() {
				byNumber[entry.Get("n").Int(0)] = append(byNumber[entry.Get("n").Int(0)], entry.Get("delta"))
			}
		}
	})
	for n := 0; len(byNumber) > 0 && n < j.count; n++ {
		for _, text := range byNumber[n] {
			if delta, err := (jsonv.Parser{Depth: 4 * jsonv.MaxDepth}).Parse(jsonv.Unescape(text.Text(), nil)); err == nil {
				state = apply(state, delta)
			}
		}
		delete(byNumber, n)
	}
	j.mark = state.Clone()
	return state
}

// Inherit keeps the changes of steps that have left the tree, as the app's. With takenBack, it keeps only the app's own.
func (j *Journal) Inherit(gone []*history.Step, takenBack bool) {
	var kept []*jsonv.Value
	for _, top := range gone {
		history.Walk([]*history.Step{top}, func(s *history.Step) {
			for _, member := range s.Changes.Members() {
				if entry := member.Value; s == top && !takenBack || entry.Get("app").IsTrue() {
					kept = append(kept, entry.Set("app", jsonv.True()))
				}
			}
		})
	}
	path := j.history.Path
	if len(path) == 0 {
		*j = Journal{history: j.history}
		return
	}
	for _, entry := range kept {
		path[0].Changes = jsonv.Appended(path[0].Changes, entry)
		j.history.Changed(path[0])
	}
	if !takenBack && len(gone) > 0 {
		j.forgetIfSettled()
	}
}

// TakeBack drops the changes of a step's run, once the journal has been closed.
func (j *Journal) TakeBack(s *history.Step) {
	entries := s.Changes.Members()
	s.Changes = nil
	for _, entry := range entries {
		if entry.Value.Get("app").IsTrue() {
			s.Changes = jsonv.Appended(s.Changes, entry.Value)
		}
	}
	j.history.Changed(s)
}

// forgetIfSettled drops all entries once none can be taken back, so that removed turns leave no old values behind.
func (j *Journal) forgetIfSettled() {
	settled := true
	history.Walk(j.history.Path, func(s *history.Step) {
		settled = settled && !slices.ContainsFunc(s.Changes.Members(), func(entry jsonv.Member) bool { return !entry.Value.Get("app").IsTrue() })
	})
	if !settled {
		return
	}
	history.Walk(j.history.Path, func(s *history.Step) {
		if s.Changes != nil {
			s.Changes = nil
			j.history.Changed(s)
		}
	})
	*j = Journal{history: j.history}
}
