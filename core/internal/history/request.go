package history

import (
	"slices"
	"strconv"
	"strings"

	"github.com/agui-wasm/agui-wasm/core/internal/change"
	"github.com/agui-wasm/agui-wasm/core/internal/fault"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
	"github.com/agui-wasm/agui-wasm/core/internal/protocol"
	"github.com/agui-wasm/agui-wasm/core/internal/shape"
)

// What a request says for a call that has no answer. Only a refusal's reason is
// passed on: a withheld result or a handler's error may hold what the app keeps to itself.
const (
	acknowledged = "The tool ran. Its result was not shared."
	// Unanswered is for one that has no outcome.
	Unanswered = "The tool call did not complete."
	// Declined starts the error of a call that a person refused.
	Declined = "The user declined this tool call."
)

// Request says what a request leaves out.
type Request struct {
	// LeftToServer names the calls that get no answer, and no stand-in for one.
	LeftToServer func(*Part) bool
	// From is the position of the first step that is sent. Of those before it, only the answers to the calls in Owed are.
	From int
	Owed []*Part
}

// WriteRequest writes the path, less the queue, as messages that a model provider accepts.
func (h *History) WriteRequest(out *jsonv.Writer, request Request) {
	h.standIns = nil
	h.writeAnswers(out.Open('['), request.Owed, request.LeftToServer)
	for _, s := range h.Path[request.From:h.End()] {
		for _, it := range s.requestOrder() {
			switch {
			case it.Role == Assistant:
				h.writeAssistant(out, it, request.LeftToServer)
			case it.Role == Activity, it.Role == Tool && it.verbatim == nil:
			case it.Role != Reasoning || len(it.Parts) > 0 || it.worthKeeping():
				it.open(out)
				out.Close('}')
			}
		}
	}
	out.Close(']')
}

// requestOrder puts reasoning before the text that it led to, which some servers open first.
func (s *Step) requestOrder() []*Item {
	items := s.Items
	for i := 1; i < len(items); i++ {
		said, thought := items[i-1], items[i]
		if said.Role != Assistant || thought.Role != Reasoning || len(said.Parts) == 0 || len(thought.Parts) == 0 ||
			thought.Parts[0].index > said.Parts[0].index {
			continue
		}
		if &items[0] == &s.Items[0] {
			items = slices.Clone(items)
		}
		items[i-1], items[i] = thought, said
	}
	return items
}

func (h *History) writeAssistant(out *jsonv.Writer, it *Item, leftToServer func(*Part) bool) {
	calls := slices.DeleteFunc(it.calls(), func(call *Part) bool { return !call.Whole() })
	if len(calls) == 0 {
		if len(it.Text()) > 0 {
			it.open(out)
			out.Close('}')
		}
		return
	}
	if it.open(out); it.verbatim == nil {
		out.Key("toolCalls").Open('[')
		for _, call := range calls {
			call.writeCall(out, call.soundArguments())
		}
		out.Close(']')
	}
	h.writeAnswers(out.Close('}'), calls, leftToServer)
}

// soundArguments returns a call's text, or {} if that is not JSON. Every later request asks again.
func (p *Part) soundArguments() []byte {
	if len(p.Text) == 0 || len(p.Text) != p.soundLength {
		if _, err := jsonv.ParseEscaped(p.Text); err != nil {
			return []byte("{}")
		}
		p.soundLength = len(p.Text)
	}
	return p.Text
}

func (h *History) writeAnswers(out *jsonv.Writer, calls []*Part, leftToServer func(*Part) bool) {
	for _, call := range answeredAmong(calls) {
		if !leftToServer(call) {
			call.Answer.open(out)
			out.Close('}')
		}
	}
	for _, call := range calls {
		if call.Answer == nil && !leftToServer(call) {
			h.writeStandIn(out, call)
		}
	}
}

func (h *History) writeStandIn(out *jsonv.Writer, call *Part) {
	id := "unanswered-" + call.ID
	if h.standIns[id] {
		id += "-" + call.Item.ID + "-" + strconv.Itoa(call.index)
	} else if h.standIns == nil {
		h.standIns = map[string]bool{}
	}
	h.standIns[id] = true
	out.Open('{').StrField("id", h.FreshID(id)).StrField("role", Tool).StrField("toolCallId", call.ID)
	switch failure := call.Fields.GetStr("error"); {
	case call.Status == OutputAvailable:
		call.standIn = acknowledged
	case strings.HasPrefix(failure, Declined):
		call.standIn = failure
	default:
		call.standIn = Unanswered
	}
	if out.StrField("content", call.standIn); call.Status != OutputAvailable {
		out.StrField("error", call.standIn)
	}
	if out.Close('}'); call.Status == InputAvailable && !call.Dispatched && call.Step().Response != "" { // the model is told so, and the page must not say otherwise
		h.Fail(call, Unanswered)
		h.Set(call, "skipped", jsonv.True())
	}
}

// Reshape returns a history of the messages that the app made of the live step's request.
// It notes how they differ from h, so that the server's echo of them does not change h.
// An answer to one of the owed calls may stand without its call.
func (h *History) Reshape(messages *jsonv.Value, owed []*Part) (*History, *fault.Error) {
	reshaped, verbatim := New(new(change.Log)), map[string]*jsonv.Value{}
	for _, member := range messages.Members() {
		message := member.Value
		isOwed := slices.ContainsFunc(owed, func(call *Part) bool { return call.ID == message.GetStr("toolCallId") })
		if kept := withUnknownFields(message, isOwed); kept != nil {
			verbatim[kept.Take("id").Str()] = kept
		}
	}
	list, err := reshaped.Read(messages)
	if err != nil {
		return nil, err
	}
	reshaped.rebuilding = true // nobody shows it
	reshaped.index(list)
	eachItem(h.Path, func(it *Item) { it.trimmed, it.rewrite = reshaped.items[it.ID] == nil && it.Role != Activity, 0 })
	h.added = map[string]bool{}
	known := h.addedDigests()
	eachItem(list, func(sent *Item) {
		callID := sent.Fields.GetStr("toolCallId")
		if sent.Role != Tool || sent.Call != nil || reshaped.calls[callID] == nil && slices.ContainsFunc(owed, func(call *Part) bool { return call.ID == callID }) {
			sent.verbatim = verbatim[sent.ID]
		}
		switch it := h.items[sent.ID]; {
		case it != nil && !it.says(sent):
			if it.rewrite = sent.digest(); it.home().Rewritten.Get(it.ID) == nil {
				it.home().Rewritten = With(it.home().Rewritten, it.ID, jsonv.NewInt(it.rewrite))
				h.Changed(it.home())
			}
		case it == nil && !h.IsStandIn(callID, sent.Result):
			if h.added[sent.ID] = true; !known[sent.digest()] {
				h.Live.Added = jsonv.Appended(h.Live.Added, jsonv.NewInt(sent.digest()))
				h.Changed(h.Live)
			}
		}
	})
	return reshaped, nil
}

// withUnknownFields returns a cleaned copy of an AG-UI message that has fields of the app's own, or of any if always is set.
func withUnknownFields(message *jsonv.Value, always bool) *jsonv.Value {
	if message.Get("parts") != nil || message.Get("extraInfo") != nil {
		return nil
	}
	kept, unknown := message.Clone(), always
	cleaner := shape.Cleaner{KeepUnknown: true, Report: func(problem shape.Problem, _ string) *fault.Error {
		unknown = unknown || problem == shape.UnknownField
		return nil
	}}
	if _, err := cleaner.Clean(kept, protocol.Message, ""); err != nil || !unknown {
		return nil
	}
	return kept
}

// Unshape forgets what Reshape noted of the last request, for one that goes out as it is.
func (h *History) Unshape() {
	if h.added != nil {
		h.added = nil
		eachItem(h.Path, func(it *Item) { it.trimmed = false })
	}
}

func (h *History) addedDigests() map[int]bool {
	digests := map[int]bool{}
	Walk(h.Path, func(s *Step) {
		for _, member := range s.Added.Members() {
			digests[member.Value.Int(0)] = true
		}
	})
	return digests
}

// home returns the step on the path that an item, or the call that it answers, is in.
func (it *Item) home() *Step {
	if it.Call != nil {
		return it.Call.Step()
	}
	return it.Step
}

// wasSentAs reports whether stated is what prepareRequest has put in the item's place.
func (it *Item) wasSentAs(stated *Item) bool {
	first := it.home().Rewritten.Get(it.ID).Int(0)
	if first == 0 {
		return false
	}
	digest := stated.digest()
	return digest == first || digest == it.rewrite
}

// meaning returns what an item says, less its ids and fields.
func (it *Item) meaning() *jsonv.Value {
	said := jsonv.Appended(jsonv.Appended(nil, jsonv.NewString(it.Role)), jsonv.Raw(jsonv.String, it.Text()))
	if it.Role == Tool {
		said.Replace(1, it.Result)
	}
	for _, p := range it.Parts {
		if p.Type == ToolCall && p.Whole() {
			said.Push(p.Args)
		} else if p.Type == File && it.Role != Tool {
			said.Push(p.Fields.Get("source"))
		}
	}
	return said
}

func (it *Item) says(other *Item) bool { return jsonv.Equal(it.meaning(), other.meaning()) }

func (it *Item) digest() int { return jsonv.Digest(it.meaning()) }
