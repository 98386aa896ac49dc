package reduce

import (
	"cmp"

	"github.com/agui-wasm/agui-wasm/core/internal/history"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
	"github.com/agui-wasm/agui-wasm/core/internal/protocol"
)

// textStream is an open text or reasoning message.
type textStream struct {
	role     string
	partType string
	status   AssistantStatus // what its tokens show
	item     *history.Item
	part     *history.Part
	joiner   jsonv.Joiner
	echo     bool // the server repeats the app's own message
	name     *jsonv.Value

	// known is text that the history has already, and heldBack the deltas that have so far only repeated it.
	known, heldBack []byte
}

func newTextStream(e *protocol.Event) *textStream {
	if e.Type == protocol.ReasoningStart {
		return &textStream{role: history.Reasoning, partType: history.Reasoning, status: Reasoning}
	}
	return &textStream{role: cmp.Or(e.Str("role"), history.Assistant), partType: history.Text, status: Answering, name: e.Get("name")}
}

func (r *Reducer) startText(e *protocol.Event) {
	s, _ := e.Item.State.(*textStream)
	if s == nil {
		s = newTextStream(e)
		known := r.History.Item(e.ID)
		s.echo = known != nil && known.Role == s.role && known.Held() && known.Step.Role != history.Assistant
		e.Item.State, r.texts = s, append(r.texts, s)
		if known != nil && known.Role == s.role && !s.echo && r.History.InTurn(known.Step) {
			r.expectRepeat(s, known, nil)
		}
	}
	if s.echo || s.known != nil {
		return
	}
	r.attach(s, e)
	r.mergeMetadata(s.item, e)
	// An answer shows from its first token, as some servers open it before they reason.
	if s.status == Reasoning {
		r.Progress.Show(Reasoning, r.Out)
	}
}

func (r *Reducer) attach(s *textStream, e *protocol.Event) {
	fields := ownerField(e.Item.Owner)
	if s.name != nil {
		fields = jsonv.NewObject().Merge(fields).Set("name", s.name)
	}
	s.item, s.part = r.item(s.role, e.ID, fields, s.role == history.Assistant), nil
	s.item.Open = true
}

func (r *Reducer) extendText(e *protocol.Event) {
	s := e.Item.State.(*textStream)
	if s.echo {
		return
	}
	text := s.joiner.Next(e.Delta)
	if s.known != nil {
		if text = r.skipRepeat(s, text); text == nil {
			return
		}
	}
	r.writeText(s, e, text)
}

// expectRepeat notes what it says beyond the text that has been streamed into it.
// A snapshot may run ahead of the stream, and a follow-up may replay the response before it.
func (r *Reducer) expectRepeat(s *textStream, it *history.Item, streamed []byte) {
	text, seen := jsonv.Unescape(it.Text(), nil), jsonv.Unescape(streamed, nil)
	if !r.Literal && len(text) > len(seen) && jsonv.HasPrefix(text, seen) {
		s.known, s.heldBack = append(s.known, text[len(seen):]...), nil
	}
}

// skipRepeat returns the text that is new, or nil.
func (r *Reducer) skipRepeat(s *textStream, escaped []byte) []byte {
	known, text := s.known, jsonv.Unescape(escaped, nil)
	switch {
	case len(text) < len(known) && jsonv.HasPrefix(known, text):
		s.known, s.heldBack = known[len(text):], append(s.heldBack, escaped...)
		return nil
	case jsonv.HasPrefix(text, known):
		r.Warn("the server streams text again that the history has, so it is shown once")
		s.known, s.heldBack = nil, nil
		if len(text) == len(known) {
			return nil
		}
		return jsonv.Escape(string(text[len(known):]))
	}
	escaped = append(s.heldBack, escaped...)
	s.known, s.heldBack = nil, nil
	return escaped
}

func (r *Reducer) writeText(s *textStream, e *protocol.Event, text []byte) {
	if s.item == nil || !s.item.TakesParts() {
		r.attach(s, e)
	}
	r.mergeMetadata(s.item, e)
	if len(text) == 0 {
		return
	}
	if r.doubts != nil {
		r.goOn()
	}
	r.Progress.Show(s.status, r.Out)
	if s.part == nil || s.part != s.item.Step.Last() {
		if r.choosePart(s); s.part == nil {
			part := history.NewPart(s.partType, "", history.Streaming)
			part.Fields = ownerField(s.item.Fields.GetStr("subagentRunId"))
			s.part = r.History.AddPart(s.item, part)
		}
		r.History.SetStatus(s.part, history.Streaming)
	}
	r.History.Extend(s.part, text)
}

// choosePart finds the part that text goes on in, or none if something has come between that it must show after.
// Messages that stream side by side do not count, or each token would make a part.
func (r *Reducer) choosePart(s *textStream) {
	if s.part == nil || !s.part.Held() {
		s.part = nil
		for _, p := range s.item.Parts {
			if p.Type == s.partType {
				s.part = p
			}
		}
	}
	last := s.item.Step.Last()
	if s.part != nil && last != s.part && last.Owner() == s.part.Owner() &&
		(last.Type == history.ToolCall || last.Type == history.Custom || last.Status == history.Done) {
		r.History.SetStatus(s.part, history.Done)
		s.part = nil
	}
}

func (r *Reducer) endText(e *protocol.Event) {
	s := e.Item.State.(*textStream)
	if s.heldBack != nil && e.Ending != protocol.Cut { // only the start was the same, so it is new after all
		r.writeText(s, e, s.heldBack)
	}
	s.known, s.heldBack = nil, nil
	if s.item == nil || !s.item.Held() {
		return
	}
	s.item.Open = false
	r.mergeMetadata(s.item, e)
	if s.part != nil {
		r.History.SetStatus(s.part, history.Done)
	}
}
