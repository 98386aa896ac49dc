package history

import (
	"slices"

	"github.com/agui-wasm/agui-wasm/core/internal/fault"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
)

// A host may leave the messages that the app has not changed out of a list. Each null there then stands for the next
// entry of "kept": [the row of a message, how many follow from it on, the extraInfo of a single one].

// List is a list of messages from the app.
type List struct {
	// Messages has nil for each that is just as we hold it.
	Messages *jsonv.Value
	// rows has, in the same places, the step or answer that shows as each of those.
	rows []*Step
}

// IsStart reports whether a list that ends in an answer is, by its ids, the start of the messages and not all of them.
func (h *History) IsStart(l List) bool {
	list := l.Messages
	for _, member := range list.Members() {
		if member.Value != nil && !h.holdsID(member.Value.GetStr("id")) {
			return false
		}
	}
	first, last := list.At(0).GetStr("id"), list.At(list.Len()-1)
	if list.At(0) == nil {
		first = l.rows[0].ID
	}
	answer := h.items[last.GetStr("id")]
	return answer != nil && answer.Fields.GetStr("toolCallId") == last.GetStr("toolCallId") && list.Len() < len(h.items) &&
		(h.rows[0].ID == first || h.rows[0].Items[0].ID == first) && answer.Step != h.rows[len(h.rows)-1]
}

// TakeInfo reports whether a list is the path as it is, but for extraInfo, which it then takes.
func (h *History) TakeInfo(messages, kept *jsonv.Value) bool {
	next := 0
	for _, run := range kept.Members() {
		if row, count := spanOf(run.Value); row == next && count > 0 {
			next += count
		} else {
			return false
		}
	}
	if next == 0 || next != len(h.rows) || messages.Len() != kept.Len() {
		return false
	}
	for _, run := range kept.Members() {
		row, _ := spanOf(run.Value)
		if info := h.rows[row].newInfo(run.Value); info != nil {
			h.SetStepField(h.rows[row], "extraInfo", info.Copy())
		}
	}
	return true
}

func spanOf(run *jsonv.Value) (row, count int) {
	if run.Len() < 2 {
		return -1, 0
	}
	return run.At(0).Int(-1), run.At(1).Int(0)
}

func (s *Step) newInfo(run *jsonv.Value) *jsonv.Value {
	if run.Len() < 3 || jsonv.Equal(run.At(2), s.Fields.Get("extraInfo")) {
		return nil
	}
	return run.At(2)
}

// Unfold gives a list one member for each message. It writes out those that the rest of the list may have a bearing on.
func (h *History) Unfold(messages, kept *jsonv.Value) (List, *fault.Error) {
	if kept.Len() == 0 || messages.Kind() != jsonv.Array {
		return List{Messages: messages}, nil
	}
	l, runs, next := List{jsonv.NewArray(), make([]*Step, 0, len(h.rows))}, kept.Members(), 0
	answered := map[string]bool{}
	for _, member := range messages.Members() {
		message := member.Value
		if message.Kind() != jsonv.Null || len(runs) == 0 {
			l.add(message, nil)
			answered[message.GetStr("toolCallId")] = true
			for _, entry := range message.Get("wire").Members() {
				answered[entry.Value.GetStr("toolCallId")] = true
			}
			continue
		}
		row, count := spanOf(runs[0].Value)
		if row < next || count < 1 || row+count > len(h.rows) {
			return l, fault.Invalid("kept names messages that the agent does not have")
		}
		if info := h.rows[row].newInfo(runs[0].Value); info != nil {
			l.add(h.rows[row].asMessage().Set("extraInfo", info), nil)
			row, count = row+1, count-1
		}
		for _, s := range h.rows[row : row+count] {
			l.add(nil, s)
		}
		runs, next = runs[1:], row+count
	}
	for at := 0; at < len(l.rows); at++ {
		if s := l.rows[at]; s != nil && l.standsAlone(at, answered) {
			at += len(s.answered)
		} else if s != nil {
			l.Messages.Replace(at, s.asMessage())
			l.rows[at] = nil
		}
	}
	return l, nil
}

func (l *List) add(message *jsonv.Value, row *Step) {
	l.Messages.Push(message)
	l.rows = append(l.rows, row)
}

func (s *Step) asMessage() *jsonv.Value {
	return jsonv.Raw(jsonv.Object, s.write(new(jsonv.Writer)).Bytes)
}

// standsAlone reports whether a step comes with all the app's answers to its calls, and nothing else in the list can
// answer one or add to it.
func (l *List) standsAlone(at int, answered map[string]bool) bool {
	s := l.rows[at]
	end := at + 1 + len(s.answered)
	if !s.Held() || end > len(l.rows) || end < len(l.rows) && !l.rows[end].Held() {
		return false
	}
	for i, call := range s.answered {
		if l.rows[at+1+i] != call.Answer.Step {
			return false
		}
	}
	return !slices.ContainsFunc(s.Items, func(it *Item) bool { return it.Role == Tool }) &&
		!slices.ContainsFunc(s.Parts, func(p *Part) bool { return p.Type == ToolCall && answered[p.ID] })
}
