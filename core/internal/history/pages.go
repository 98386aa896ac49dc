package history

import (
	"slices"

	"github.com/agui-wasm/agui-wasm/core/internal/fault"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
)

// This file adds what a server holds of the thread and we lack. It never removes anything.

// Overlap returns the positions of the first and last message of a list that the path holds, or -1.
// If the server has its own ids, what the user said tells them.
func (h *History) Overlap(list *jsonv.Value, byText bool) (first, last int) {
	said := map[string]bool{}
	for _, s := range h.Path[:h.End()] {
		if byText && s.Role == User && s.Shows() {
			said[string(jsonv.Unescape(s.own.Text(), nil))] = true
		}
	}
	first, last = -1, -1
	for i, member := range list.Members() {
		message := member.Value
		if text := message.GetStr("content"); h.holdsID(message.GetStr("id")) || text != "" && said[text] && message.GetStr("role") == User {
			if last = i; first < 0 {
				first = i
			}
		}
	}
	return first, last
}

func (h *History) holdsID(id string) bool { return h.items[id] != nil || h.messages[id] != nil }

// OwnBranch returns a server's list without the turns of our other branches.
func (h *History) OwnBranch(list *jsonv.Value) *jsonv.Value {
	others, kept, question := (&merger{History: h}).otherBranches(), jsonv.NewArray(), ""
	for _, member := range list.Members() {
		if member.Value.GetStr("role") == User {
			question = member.Value.GetStr("id")
		}
		if !others.questions[question] {
			kept.Push(member.Value)
		}
	}
	return kept
}

// EndsWith reports whether nothing shows on the path after the message with that id, apart from the queue.
func (h *History) EndsWith(id string) bool {
	it := h.items[id]
	if it == nil {
		return false
	}
	home := it.home()
	last := home.Last()
	return (last == nil || last.Item == it || it.Call != nil && last.Item == it.Call.Item) &&
		!slices.ContainsFunc(h.Path[home.index+1:max(home.index+1, h.End())], (*Step).Shows)
}

// StepOf returns the step on the path that holds the message with that id, or the call that it answers, or nil.
func (h *History) StepOf(id string) *Step {
	if it := h.items[id]; it != nil {
		return it.home()
	}
	return nil
}

// ReadNew returns the steps for the messages of a list that the path lacks. An answer to one of its calls goes to that call.
func (h *History) ReadNew(list []jsonv.Member) ([]*Step, *fault.Error) {
	unknown := jsonv.NewArray()
	for _, member := range list {
		if !h.holdsID(member.Value.GetStr("id")) {
			unknown.Push(h.withKnownFiles(member.Value).Copy())
		}
	}
	steps, err := h.Read(unknown)
	steps = slices.DeleteFunc(steps, func(s *Step) bool {
		if s.Role != Tool {
			return false
		}
		call := h.calls[s.own.Fields.GetStr("toolCallId")]
		if call != nil && call.Answer == nil && !h.IsStandIn(call.ID, s.own.Result) {
			h.SetAnswer(call, s.own)
			call.Dispatched = true
		}
		return call != nil
	})
	h.Settle(steps)
	return steps, err
}

// Cursor returns what the server has said of the page before the thread's start: its cursor, true if there is none, or nil.
func (h *History) Cursor() *jsonv.Value {
	if !h.Holds(h.paged) {
		return nil
	}
	return h.paged.Older
}

// SetCursor keeps that with the first step, if there is one.
func (h *History) SetCursor(cursor *jsonv.Value) {
	if h.Holds(h.paged) {
		h.paged.Older = nil
		h.Changed(h.paged)
	}
	if len(h.Path) > 0 {
		h.paged, h.Path[0].Older = h.Path[0], cursor
		h.Changed(h.paged)
	}
}

// Start returns the position behind the instructions that the path begins with.
func (h *History) Start() (at int) {
	for at < len(h.Path) && (h.Path[at].Role == "system" || h.Path[at].Role == "developer") {
		at++
	}
	return at
}

// Prepend puts older messages at the start, grouped as if they had come with those behind them. It returns the steps that it replaced.
func (h *History) Prepend(older []jsonv.Member) ([]*Step, *fault.Error) {
	from := h.Start()
	to := from
	for to < len(h.Path) && h.Path[to].regroups() && (to == from || h.Path[to-1].Role == Tool) {
		to++
	}
	replaced, list := slices.Clone(h.Path[from:to]), jsonv.NewArray()
	for _, member := range slices.Concat(older, jsonv.Raw(jsonv.Array, writeWires(new(jsonv.Writer), replaced).Bytes).Members()) {
		list.Push(member.Value.Copy())
	}
	steps, err := h.Read(list)
	if err != nil {
		return nil, err
	}
	h.Settle(steps)
	for _, s := range steps {
		for _, it := range s.Items {
			if old := h.items[it.ID]; old != nil && old.Step != nil && old.Step.Fields != nil {
				s.Fields = jsonv.NewObject().Merge(old.Step.Fields).Merge(s.Fields)
			}
		}
	}
	h.uproot(replaced...)
	h.rebuild(h.log.Diff, func() []*Step { return slices.Concat(h.Path[:from], steps, h.Path[to:]) })
	return replaced, nil
}

// regroups reports whether a step may be the end of a response, and is nothing but what a server has listed.
func (s *Step) regroups() bool {
	return (s.Role == Tool || s.Role == Assistant) && s.Shows() && s.Response == "" && s.Fork == nil && s.Interrupts == nil &&
		!slices.ContainsFunc(s.Parts, func(p *Part) bool { return p.Dispatched && p.Pending() == "" })
}

// MoveBack puts the steps from one position to the queue in front of the step at an earlier one.
func (h *History) MoveBack(from, to int) {
	end := h.End()
	h.rebuild(h.log.Diff, func() []*Step { return slices.Concat(h.Path[:to], h.Path[from:end], h.Path[to:from], h.Path[end:]) })
}

// Reveal makes the path lead through a step of the tree.
func (h *History) Reveal(s *Step) {
	for !s.Held() {
		top := s
		for top.parent != nil && !top.parent.Held() {
			top = top.parent
		}
		at := 0
		if top.parent != nil {
			at = top.parent.index + 1
		}
		line, _ := top.Place()
		h.Choose(Choice{h.Path[at], line})
	}
}
