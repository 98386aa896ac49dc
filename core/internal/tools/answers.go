package tools

import (
	"cmp"
	"slices"

	"github.com/agui-wasm/agui-wasm/core/internal/history"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
	"github.com/agui-wasm/agui-wasm/core/internal/protocol"
	"github.com/agui-wasm/agui-wasm/core/internal/shape"
)

// Answer adds the app's result for a call and asks for a follow-up, unless the call is answered or gone.
// listener is the id of the event whose listener gave it, or 0.
func (d *Dispatcher) Answer(callID string, result *jsonv.Value, failure string, listener int) {
	switch call := d.callFor(callID, listener); {
	case call == nil || !call.Dispatched && d.hasLeft(leftKey+callID):
		d.out.Warn(`the result for "` + callID + `" is dropped, as the history has no such call`)
	case call.Pending() == "approval":
		d.out.Warn(`the result for "` + callID + `" is dropped, as the call waits for respondToTool`)
	default:
		d.answer(call, result, failure)
	}
}

// callFor returns the call that the app means by an id: the one that its listener was told of, or else the first
// of this turn that the app was given and has not answered, preferring one whose handler has finished.
func (d *Dispatcher) callFor(id string, listener int) *history.Part {
	if t := d.tasks[listener]; t != nil && t.call.ID == id && t.call.Held() {
		return t.call
	}
	newest := d.history.NewestCall(id)
	var found *history.Part
	for p := newest; p != nil && (p.Step() == newest.Step() || found == nil && d.history.InTurn(p.Step())); p = p.Previous() {
		if p.Dispatched && !p.Replied && !p.Answer.ByApp() && (found == nil || found.Unsettled() || !p.Unsettled()) {
			found = p
		}
	}
	return cmp.Or(found, newest)
}

func (d *Dispatcher) answer(call *history.Part, result *jsonv.Value, failure string) {
	if result == nil && failure != "" {
		result = jsonv.NewString(failure)
	}
	if d.accept(call, history.NewAnswer(call.ID, contentOf(result), failure)) {
		d.FollowUp = true
	}
}

// contentOf returns a result as a tool message's content: a list of content parts, or else text.
func contentOf(result *jsonv.Value) *jsonv.Value {
	if result == nil {
		return jsonv.NewString("")
	}
	if parts := result.Clone(); parts.Kind() == jsonv.Array && parts.Len() > 0 {
		if shape.Check(parts, protocol.ContentParts, "") == nil && jsonv.Equal(parts, result) {
			return parts
		}
	}
	return result.Stringify()
}

// accept gives a call the app's answer, and reports whether that is reason to run.
func (d *Dispatcher) accept(call *history.Part, answer *history.Item) bool {
	if call.Replied = true; call.Answer != nil {
		return false
	}
	failure := call.Fields.GetStr("error")
	sentBack := len(answer.Result.Text()) == 0 || jsonv.Equal(history.ParseResult(answer.Result), errorResult(failure))
	if failure != "" && sentBack && answer.Fields.Get("error") == nil {
		answer.Fields.SetStr("error", failure)
	}
	// Some servers drop an empty answer.
	if answer.Result.Kind() == jsonv.String && len(answer.Result.Text()) == 0 && answer.Fields.Get("error") == nil {
		if result := call.Fields.Get("result"); result.Kind() == jsonv.String && len(result.Text()) == 0 {
			answer.Reword(`""`)
		} else {
			answer.Reword("Done.")
		}
	}
	d.history.SetAnswer(call, answer)
	if call.Cancelled {
		return false
	}
	d.Unsent, d.unsent = true, append(d.unsent, call)
	return true
}

// TakeAnswers takes a list that ends in new answers to calls that the app was given. The rest of such a list may be
// from an old render, or from another thread, so only the answers count. It reports false for any other list.
func (d *Dispatcher) TakeAnswers(list history.List, listener int) bool {
	h, messages := d.history, list.Messages.Members()
	if len(messages) == 0 {
		return false
	}
	last := messages[len(messages)-1].Value
	if last.GetStr("role") != history.Tool || last.Get("parts") != nil && h.Message(last.GetStr("id")) != nil || h.IsStart(list) {
		return false
	}
	id := last.GetStr("toolCallId")
	caller, isNew := callerIn(messages, id)
	if !isNew {
		return false
	}
	if d.tasks[listener] == nil && d.isLate(id, caller) {
		d.out.Warn(`the answer to "` + id + `" is dropped with its list, as the agent has left the thread or branch of that call`)
		return true
	}
	first := len(messages)
	for ; first > 0 && messages[first-1].Value.GetStr("role") == history.Tool; first-- {
		if call := d.callFor(messages[first-1].Value.GetStr("toolCallId"), listener); call == nil || !call.Dispatched {
			break
		}
	}
	tail := jsonv.NewArray()
	for _, member := range messages[first:] {
		tail.Push(member.Value.Clone())
	}
	answers, err := h.Read(tail)
	if err != nil || len(answers) == 0 {
		return false
	}
	for _, s := range answers {
		answer := s.Items[0]
		held := h.Item(answer.ID)
		call := d.callFor(answer.Fields.GetStr("toolCallId"), listener)
		if known := held != nil && held.Call != nil && held.Call != call && held.Call.ID == call.ID && s != answers[len(answers)-1]; !known && call.Pending() != "approval" {
			d.accept(call, answer)
		}
	}
	return true
}

// callerIn returns the newest message of a list that has a part for that call, or nil.
// isNew is false if its parts account for every answer that follows, as in a stored list.
func callerIn(list []jsonv.Member, callID string) (caller *jsonv.Value, isNew bool) {
	answers := 0
	for _, member := range slices.Backward(list) {
		if member.Value.GetStr("toolCallId") == callID {
			answers++
		}
		for _, part := range member.Value.Get("parts").Members() {
			if part.Value.GetStr("id") == callID {
				if caller = member.Value; part.Value.Get("answerId") != nil {
					answers--
				}
			}
		}
		if caller != nil {
			break
		}
	}
	return caller, answers > 0
}

// Loaded notes that the path has been replaced.
func (d *Dispatcher) Loaded(idle bool) {
	for _, t := range d.tasks {
		if !t.call.Held() {
			d.release(t.call)
		}
	}
	d.closeDecided()
	endsInAnswer := false
	for s := d.history.Tip(); s != nil; s = s.Parent() {
		if s.Shows() {
			endsInAnswer = slices.ContainsFunc(s.Parts, func(p *history.Part) bool {
				return p.Answer.ByApp() || p.Answer != nil && p.Item == s.Last().Item
			})
			break
		}
	}
	d.Unsent = endsInAnswer && (idle || d.Unsent)
	d.FollowUp = d.FollowUp && d.Unsent
}

// Owed returns the calls whose answers no request has carried.
func (d *Dispatcher) Owed() []*history.Part { return d.unsent }

// Sent notes that a request has taken every answer along.
func (d *Dispatcher) Sent() {
	d.FollowUp, d.Unsent, d.SendFollows, d.unsent, d.known = false, false, false, nil, nil
}

// dropOvertaken forgets the answers that the server has since replaced with its own.
func (d *Dispatcher) dropOvertaken() {
	for _, call := range d.unsent {
		if call.Answer == nil || call.Answer.ByApp() {
			return
		}
	}
	if d.unsent != nil {
		d.Sent()
	}
}
