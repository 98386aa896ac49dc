package history

import (
	"slices"
	"strings"

	"github.com/agui-wasm/agui-wasm/core/internal/change"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
)

// ParseResult returns a tool message's content as the app sees it: parsed, if it is JSON text that JavaScript can hold.
func ParseResult(content *jsonv.Value) *jsonv.Value {
	if content.Kind() == jsonv.String {
		if parsed, err := jsonv.ParseEscaped(content.Text()); err == nil && jsonv.LargeInteger(parsed) == nil {
			return parsed
		}
	}
	return content
}

// NewAnswer returns the app's answer to a call. failure is its error, or "".
func NewAnswer(callID string, content *jsonv.Value, failure string) *Item {
	message := jsonv.NewObject().SetStr("id", "result-"+callID).SetStr("role", Tool).SetStr("toolCallId", callID)
	return stepOf(readItem(message.Set("content", content).SetStr("error", failure))).own
}

// Reword replaces the text of the app's answer.
func (it *Item) Reword(text string) {
	it.Result, it.Parts = jsonv.NewString(text), nil
	it.readContent(Text, it.Result)
	it.Step.fill(it.Step.Items, it.Parts)
}

// SetAnswer gives a call on the path an answer, in place of any that it has.
func (h *History) SetAnswer(call *Part, answer *Item) {
	s := call.Step()
	if old := call.Answer; old != nil {
		delete(h.items, old.ID)
		if old.ByApp() {
			h.spliceRows(old.Step.row, 1)
			s.answered = slices.DeleteFunc(s.answered, func(other *Part) bool { return other == call })
		}
	}
	h.attach(call, answer)
	if h.registerAnswer(call); answer.ByApp() {
		h.spliceRows(s.row+len(s.answered), 0, answer.Step)
	}
}

func (h *History) attach(call *Part, answer *Item) {
	h.answers++
	call.Answer, answer.Call, answer.order = answer, call, h.answers
}

func (h *History) registerAnswer(call *Part) {
	answer, s := call.Answer, call.Step()
	id := answer.ID
	h.answers = max(h.answers, answer.order)
	if h.registerItem(answer); answer.ByApp() {
		h.registerMessage(answer.Step)
		for _, p := range answer.Parts {
			h.registerPart(p)
		}
		s.answered = inArrivalOrder(append(s.answered, call))
	}
	if !h.rebuilding || answer.ID != id || call.Fields.Get("rawResult") == nil {
		h.ShowAnswer(call)
	}
}

// inArrivalOrder moves the last call to its place. The server's answers come
// before the app's, so that their order does not depend on a handler's speed.
func inArrivalOrder(calls []*Part) []*Part {
	for i := len(calls) - 1; i > 0; i-- {
		earlier, later := calls[i-1].Answer, calls[i].Answer
		if earlier.ByApp() == later.ByApp() && earlier.order <= later.order || later.ByApp() && !earlier.ByApp() {
			break
		}
		calls[i-1], calls[i] = calls[i], calls[i-1]
	}
	return calls
}

// ShowAnswer brings a call's fields and status in line with its answer.
func (h *History) ShowAnswer(call *Part) {
	answer := call.Answer
	var raw, id, entry, order *jsonv.Value
	switch {
	case answer.ByApp():
		raw, id = answer.Result.Stringify(), jsonv.NewString(answer.ID)
	case answer != nil:
		raw, entry = answer.Result.Stringify(), jsonv.Raw(jsonv.Object, answer.writeEntry(new(jsonv.Writer)).Bytes)
		order = jsonv.NewInt(answer.order)
	}
	h.Set(call, "rawResult", raw)
	h.Set(call, "answerId", id)
	h.Set(call, "wire", entry)
	h.Set(call, "answerOrder", order)
	if answer == nil || !call.Whole() {
		return
	}
	failure := answer.Fields.Get("error")
	h.Set(call, "error", failure)
	h.Set(call, "pending", nil)
	h.Set(call, "running", nil)
	h.Set(call, "skipped", nil)
	if call.Fields.Get("result") == nil && failure == nil {
		h.Set(call, "result", ParseResult(answer.Result))
	}
	switch {
	case call.Status == InputStreaming:
	case failure != nil:
		h.SetStatus(call, OutputError)
	default:
		h.SetStatus(call, OutputAvailable)
	}
}

// TakeOut removes a result that came before its call from the live step, so that it can become the call's answer.
func (h *History) TakeOut(result *Item) {
	s := result.Step
	if s.row != detached {
		h.log.Splice(rowPath(s, change.Key("wire"), change.Index(result.index)), 1)
	}
	s.Items = slices.Delete(s.Items, result.index, result.index+1)
	for i := result.index; i < len(s.Items); i++ {
		s.Items[i].index = i
	}
	delete(h.items, result.ID)
	result.Step = nil
}

// IsStandIn reports whether content is what a request has said for a call with that id in place of an answer.
func (h *History) IsStandIn(callID string, content *jsonv.Value) bool {
	call := h.calls[callID]
	return call != nil && call.standIn != "" && call.standIn == content.Str()
}

// StandsForCall reports whether an interrupt has been found only to wait for the answer to a call. It never shows.
func StandsForCall(interrupt *jsonv.Value) bool { return interrupt.Get("forCall").IsTrue() }

// MarkStandIns finds those among a step's open interrupts that name a call which the app was given, and ask nothing more.
// Under a reason of the server's own, a schema describes the call's result, unless it is that of an approval.
func (h *History) MarkStandIns(s *Step) {
	for _, member := range s.Interrupts.Members() {
		interrupt := member.Value
		call, reason, schema := h.calls[interrupt.GetStr("toolCallId")], interrupt.GetStr("reason"), interrupt.Get("responseSchema")
		asks := reason == "confirmation" || reason == "input_required" || schema.Get("properties").Get("approved") != nil ||
			schema.Len() > 0 && !strings.Contains(reason, ":") || interrupt.Get("metadata").Get("event") != nil
		given := call != nil && call.Dispatched && (call.Recent || call.Pending() != "" || call.Answer.ByApp() && reason != "tool_call")
		if given && !asks && interrupt.Get("answer") == nil {
			interrupt.Set("forCall", jsonv.True())
		}
	}
}

// pairer matches the results in a flat list of AG-UI messages to their calls, as it reads them in order.
type pairer struct {
	*History
	open  map[string][]*Part // by id: the calls without an answer, from the latest turn that used it
	turn  map[string]bool    // the ids that this turn has used
	early map[string]*Item   // by call id: the results of this turn that have not found one
}

func (h *History) newPairer() pairer {
	return pairer{h, map[string][]*Part{}, map[string]bool{}, map[string]*Item{}}
}

func (pr pairer) add(it *Item) {
	switch {
	case it.Role == User && len(pr.turn)+len(pr.early) > 0:
		clear(pr.turn)
		clear(pr.early)
	case it.Role == Tool && !it.orphan:
		pr.addResult(it)
	}
	for _, call := range it.Parts {
		if call.Type != ToolCall {
			continue
		}
		if !pr.turn[call.ID] {
			pr.turn[call.ID], pr.open[call.ID] = true, nil
		}
		switch early := pr.early[call.ID]; {
		case call.Answer != nil:
		case early != nil && (call.names(early) || call.Whole() && call.Fields.Get("rawResult") == nil):
			delete(pr.early, call.ID)
			pr.attach(call, early)
		default:
			pr.open[call.ID] = append(pr.open[call.ID], call)
		}
	}
}

// addResult chooses the call that names the result, or else the first whole one of the newest message.
func (pr pairer) addResult(result *Item) {
	id := result.Fields.GetStr("toolCallId")
	open := pr.open[id]
	best := slices.IndexFunc(open, func(call *Part) bool { return call.names(result) })
	if best < 0 { // the app may have given the messages other ids
		best = slices.IndexFunc(open, func(call *Part) bool { return call.shows(result) })
	}
	if best < 0 {
		newest := len(open) - 1
		best = slices.IndexFunc(open, func(call *Part) bool {
			return call.Whole() && (call.Item == open[newest].Item || call.Step() != nil && call.Step() == open[newest].Step())
		})
		if best < 0 {
			best = newest
		}
	}
	if best >= 0 {
		pr.attach(open[best], result)
		pr.open[id] = slices.Delete(open, best, best+1)
	} else if pr.early[id] == nil {
		pr.early[id] = result
	}
}

// names reports whether a stored call says that this result was its answer.
func (p *Part) names(result *Item) bool {
	if id := p.Fields.GetStr("answerId"); id != "" {
		return id == result.ID
	}
	return p.shows(result)
}

func (p *Part) shows(result *Item) bool {
	raw := p.Fields.Get("rawResult")
	return raw != nil && jsonv.Equal(ParseResult(raw), ParseResult(result.Result))
}
