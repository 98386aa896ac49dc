package thread

import (
	"cmp"

	"github.com/agui-wasm/agui-wasm/core/internal/fault"
	"github.com/agui-wasm/agui-wasm/core/internal/history"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
	"github.com/agui-wasm/agui-wasm/core/internal/protocol"
	"github.com/agui-wasm/agui-wasm/core/internal/shape"
)

var sendShape = &shape.Shape{Kind: jsonv.Object, Open: true, Fields: []shape.Field{
	{Name: "do", Shape: &shape.Any},
	{Name: "type", Shape: &shape.Any},
	{Name: "listener", Shape: &shape.Any},
	{Name: "stopped", Shape: &shape.Flag},
	{Name: "messageId", Shape: &shape.Text},
	{Name: "createdAt", Shape: &shape.Any},
	{Name: "forwardedProps", Shape: &shape.Any},
	{Name: "input", Shape: &shape.Text},
	{Name: "attachments", Shape: protocol.ContentParts},
	{Name: "resume", Shape: protocol.Resume},
	{Name: "context", Shape: protocol.Context},
	{Name: "metadata", Shape: &shape.Object},
	{Name: "headers", Shape: &shape.Object},
	{Name: "toolResults", Shape: &shape.Shape{Kind: jsonv.Array, Item: &shape.Shape{Kind: jsonv.Object, Open: true, Fields: []shape.Field{
		{Name: "toolCallId", Shape: &shape.Text, Need: shape.Required},
		{Name: "error", Shape: &shape.Text},
	}}}},
}}

func (t *Thread) send(command *jsonv.Value) *fault.Error {
	if err := shape.Check(command, sendShape, "params"); err != nil {
		return err
	}
	resume, results, listener := command.Get("resume"), command.Get("toolResults"), command.Get("listener").Int(0)
	if err := t.interrupts.check(resume); err != nil {
		return err
	}
	content := userContent(command.Get("input"), command.Get("attachments"))
	for _, member := range command.Members() {
		if content == nil && results == nil && resume == nil && sendShape.Field(member.Key) == nil {
			return fault.Invalid(`there is no parameter "` + member.Key + `". The user's text goes in "input"`)
		}
	}
	if err := t.History.CheckSize(content.Size()); err != nil && content != nil {
		if t.status == loading {
			return err
		}
		t.restAs(failed, err)
		return nil
	}
	params := paramsOf(command)
	if id := command.Get("metadata").Take("threadId").Str(); id != "" {
		t.setID(id)
	}
	followUp, asking := t.Tools.FollowUp, t.isAsking()
	for _, member := range results.Members() {
		t.Tools.Answer(member.Value.GetStr("toolCallId"), member.Value.Get("result"), member.Value.GetStr("error"), listener)
	}
	resumes := t.interrupts.answer(resume)
	switch {
	case content != nil: // which takes the answers along
		t.Tools.FollowUp = followUp && !asking
		t.enqueue(t.inputStep(command, content), params)
	case results != nil || command.GetStr("type") == "tools" || resume.Len() > 0:
		t.agenda.resume = t.agenda.resume || resumes
		if t.Tools.FollowUp = t.Tools.Unsent; t.Tools.Unsent || resume.Len() > 0 && t.interrupts.visible() != nil {
			t.agenda.params = layered(t.agenda.params, params)
		}
	default:
		t.enqueue(history.NewInput(nil), params)
	}
	// A listener that awaits this send would otherwise wait for itself. One that answers has settled its call.
	if listener != 0 {
		t.Tools.StopWaiting(listener)
	} else if results == nil && !t.Tools.SendFollows {
		t.Tools.LimitWait()
	}
	if t.Tools.SendFollows = false; command.Get("stopped").IsTrue() { // before the host could give it to us
		t.halt()
	}
	return nil
}

// userContent returns the content of a user message, or nil if there is nothing to say.
func userContent(input, attachments *jsonv.Value) *jsonv.Value {
	if len(input.Text()) == 0 {
		input = nil
	}
	if attachments.Len() == 0 {
		return input
	}
	if input != nil {
		attachments.Insert(0, jsonv.NewObject().SetStr("type", history.Text).Set("text", input))
	}
	return attachments
}

func (t *Thread) inputStep(command, content *jsonv.Value) *history.Step {
	message := jsonv.NewObject().SetStr("id", command.GetStr("messageId"))
	if message.Len() == 0 {
		message.SetStr("id", newID())
	}
	if metadata := command.Get("metadata"); metadata.Len() > 0 {
		message.Set("metadata", metadata)
	}
	s := history.NewInput(message.SetStr("role", history.User).Set("content", content))
	s.Fields = jsonv.NewObject().Set("createdAt", cmp.Or(command.Get("createdAt"), jsonv.NewInt(int(t.Out.Now))))
	return s
}

// enqueue adds input, or a run without any. A run that adds nothing to its request is one with its neighbour.
func (t *Thread) enqueue(s *history.Step, params *jsonv.Value) {
	h := t.History
	t.agenda.paused, t.agenda.seen, s.Params = false, t.questionsAsked(), params
	if !s.Shows() {
		s.Key = newID()
	}
	last := len(h.Path) - 1
	switch queued := h.End() <= last; {
	case queued && !s.Shows() && params == nil:
	case queued && !h.Path[last].Shows() && h.Path[last].Params == nil:
		h.Replace(last, last+1, s)
	default:
		h.Insert(s, last+1)
	}
}

func (t *Thread) cancelQueued(id string) *fault.Error {
	switch s := t.History.Message(id); {
	case s == nil:
		return noSuchMessage(id)
	case s.Status != history.Queued || !s.Held():
		return fault.Invalid(`the message "` + id + `" is not queued`)
	default:
		t.remove(s)
		t.agenda.seen = -1 // what is left may have come before the questions
		return nil
	}
}

// remove takes a step with no changes of its own out of the tree.
func (t *Thread) remove(s *history.Step) {
	t.History.Replace(s.Index(), s.Index()+1)
	t.State.Journal.Inherit([]*history.Step{s}, true)
}

func noSuchMessage(id string) *fault.Error { return fault.Invalid(`there is no message "` + id + `"`) }
