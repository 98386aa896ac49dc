package history

import (
	"bytes"
	"slices"

	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
)

// The errors of calls that were cut short.
const (
	Unfinished  = "The response ended before the arguments of this call did."
	CallStopped = "The tool call was stopped."
)

// Settle ends what was under way when steps that have been read were stored.
func (h *History) Settle(steps []*Step) {
	for i, s := range steps {
		streamed := s.Status == Streaming
		if streamed {
			s.Status, s.Running = Stopped, s.Response != ""
		} else if s.Status == Queued && i < queueStart(steps) {
			s.Status = Done
		}
		s.answered = nil
		for _, p := range s.Parts {
			if p.Type == ToolCall {
				h.settleCall(p, streamed)
			}
			if p.Answer.ByApp() {
				s.answered = inArrivalOrder(append(s.answered, p))
			}
		}
	}
}

func (h *History) settleCall(p *Part, streamed bool) {
	s, running := p.Step(), p.Fields.Take("running").IsTrue()
	cut := s.Status == Stopped || s.Status == Failed
	switch {
	case p.Status == InputStreaming:
		h.Set(p, "incomplete", jsonv.True())
		h.Fail(p, Unfinished)
	case p.Status == InputAvailable && p.Pending() == "" && (running || streamed):
		if h.Fail(p, CallStopped); !running {
			h.Set(p, "skipped", jsonv.True())
		}
	}
	h.ShowAnswer(p)
	p.Dispatched = p.Pending() != "" || p.Answer.ByApp() || p.Answer == nil && p.Acted()
	p.Cancelled = p.Pending() == "" && (cut || p.Fields.GetStr("error") == CallStopped)
}

// Holder returns the step on the path that one which has been read is a copy of, or nil.
func (h *History) Holder(given *Step) *Step {
	id := given.ID
	if id == "" {
		id = given.Items[0].ID
	}
	held := h.messages[id]
	if it := h.items[id]; held == nil && it != nil && it.Step != nil && it.index == 0 {
		held = it.Step
	}
	if !held.Held() || held.Role != given.Role {
		return nil
	}
	return held
}

// Revision is a list of messages that is to replace the path.
type Revision struct {
	path   []*Step
	copies map[*Step]*Step // by the step that we hold: the list's copy, or nil if the list has none
}

// Revise matches a list to the path. A step that has no message, or whose id is unseen, stays if the one before it does,
// or the one that offers its fork.
func (h *History) Revise(list []*Step, unseen *jsonv.Value) Revision {
	r := Revision{copies: make(map[*Step]*Step, len(list))}
	for _, s := range list {
		if s.Held() {
			r.copies[s] = nil
		}
	}
	for i, given := range list {
		if given.Held() {
			continue
		}
		if held := h.Holder(given); held != nil && !r.Keeps(held) {
			r.copies[held], list[i] = given, held
		}
	}
	hidden := map[*Step]bool{}
	for _, id := range unseen.Members() {
		hidden[h.messages[id.Value.Str()]] = true
	}
	var queue []*Step
	keepFrom := func(at int) {
		for ; at < len(h.Path) && !r.Keeps(h.Path[at]) && (!h.Path[at].Shows() || hidden[h.Path[at]]); at++ {
			r.copies[h.Path[at]], r.path = nil, append(r.path, h.Path[at])
		}
	}
	if len(list) > 0 && (len(r.copies) > 0 || len(h.rows) == len(hidden)) {
		keepFrom(0)
	}
	for _, s := range list {
		if s.Held() && s.Status != Queued {
			at := s.index
			for i := at - 1; i >= 0 && !h.Path[i].Shows(); i-- {
				if h.Path[i].Fork != nil {
					at = i
				}
			}
			keepFrom(at)
		}
		if r.path = append(r.path, s); s.Held() {
			keepFrom(s.index + 1)
		}
	}
	r.path = slices.DeleteFunc(r.path, func(s *Step) bool {
		waits := s.Held() && s.Status == Queued
		if waits {
			queue = append(queue, s)
		}
		return waits
	})
	r.path = append(r.path, queue...)
	return r
}

// Keeps reports whether a step of the path stays.
func (r Revision) Keeps(s *Step) bool {
	_, kept := r.copies[s]
	return kept
}

// Load carries out a revision, and returns the steps that it took off the path. They and their alternatives are gone.
func (h *History) Load(r Revision) (gone []*Step) {
	if live := h.Live; live != nil && !r.Keeps(live) {
		r.copies[live], r.path = nil, slices.Insert(r.path, queueStart(r.path), live)
	}
	gone = slices.DeleteFunc(slices.Clone(h.Path), r.Keeps)
	h.uproot(gone...)
	h.rebuild(h.log.SetMembers, func() []*Step {
		for i, s := range r.path {
			if given := r.copies[s]; given != nil {
				h.revise(s, given)
			} else if !s.Held() {
				h.Settle(r.path[i : i+1])
				if s.Status == Queued && i < queueStart(r.path) {
					s.Status = Done
				}
			}
		}
		return r.path
	})
	return gone
}

// revise takes over what the app may have changed in its copy of a step, and nothing that the copy is too old to have.
func (h *History) revise(held, given *Step) {
	if held.isPlainCopy(given) {
		return
	}
	h.touch(held)
	for _, key := range [...]string{"createdAt", "runId", "usage", "error"} {
		if given.Fields.Get(key) == nil && (key != "error" || held.Status == Failed) {
			given.Fields = With(given.Fields, key, held.Fields.Get(key))
		}
	}
	if held.Fields = given.Fields; h.Live != nil && held.Response == h.Live.Response || given.Status == Streaming {
		return
	}
	if held.Role != Assistant {
		given.own.ID = held.own.ID
	}
	calls, parts := map[string][]*Part{}, slices.Clone(given.Parts)
	for _, p := range held.Parts {
		if p.Type == ToolCall {
			calls[p.ID] = append(calls[p.ID], p)
		}
	}
	items := slices.Clone(given.Items)
	for i, it := range items {
		if old := h.items[it.ID]; old != nil && old.Step == held {
			items[i].trimmed, items[i].rewrite = old.trimmed, old.rewrite
		}
	}
	held.fill(nil, nil)
	for i, p := range parts {
		if twins := calls[p.ID]; p.Type == ToolCall && len(twins) > 0 {
			parts[i], calls[p.ID] = h.reviseCall(twins[0], p), twins[1:]
		} else if p.Type == ToolCall {
			h.settleCall(p, false)
		}
	}
	held.fill(items, parts)
}

// isPlainCopy reports whether other has no call and says just what s does, as most of a list do.
func (s *Step) isPlainCopy(other *Step) bool {
	sameFields := func(a, b *jsonv.Value) bool { return a.Len()+b.Len() == 0 || jsonv.Equal(a, b) }
	return sameFields(s.Fields, other.Fields) && slices.EqualFunc(s.Items, other.Items, func(a, b *Item) bool {
		return a.ID == b.ID && a.Role == b.Role && a.Role != Tool && a.list == b.list && a.HasContent == b.HasContent &&
			a.HasCalls == b.HasCalls && sameFields(a.Fields, b.Fields)
	}) && slices.EqualFunc(s.Parts, other.Parts, func(a, b *Part) bool {
		return a.Type == b.Type && a.Type != ToolCall && a.ID == b.ID && a.Item.index == b.Item.index &&
			bytes.Equal(a.Text, b.Text) && sameFields(a.Fields, b.Fields)
	})
}

// reviseCall keeps the call that we hold, so that its handler's work still finds it.
func (h *History) reviseCall(held, given *Part) *Part {
	held.Item = given.Item
	unaware := given.Answer == nil && (given.Unsettled() || held.Answer != nil && given.Fields.Get("rawResult") == nil)
	if unaware || given.Status == InputStreaming || held.Task != 0 || held.Pending() == "approval" {
		return held
	}
	answer := given.Answer
	if old := held.Answer; old.ByApp() && answer.ByApp() && old.Step.ID == answer.Step.ID {
		h.touch(old.Step)
		fresh := answer.Step
		old.Step.Fields, answer.order = fresh.Fields, old.order
		old.Step.fill(fresh.Items, fresh.Parts)
	}
	held.Name, held.Text, held.Args, held.Status, held.Fields, held.Answer = given.Name, given.Text, given.Args, given.Status, given.Fields, answer
	held.soundLength = 0
	if answer != nil {
		answer.Call = held
	}
	h.ShowAnswer(held)
	return held
}
