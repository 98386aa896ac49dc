package thread

import (
	"github.com/agui-wasm/agui-wasm/core/internal/fault"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
	"github.com/agui-wasm/agui-wasm/core/internal/protocol"
	"github.com/agui-wasm/agui-wasm/core/internal/saved"
	"github.com/agui-wasm/agui-wasm/core/internal/shape"
)

// EnvelopeDepth is how deep a command may nest: JSON at its own limit, inside a part of a saved message.
const EnvelopeDepth = jsonv.MaxDepth + 16

// Parse parses a command in UTF-8, which keeps text.
func Parse(text []byte) (*jsonv.Value, *fault.Error) {
	return jsonv.Parser{Depth: EnvelopeDepth, IsUTF8: true, WillRead: isEnvelope}.Parse(text)
}

func isEnvelope(key string) bool {
	switch key {
	case "saved", "steps", "parts", "wire", "kept", "attachments", "endpoint", "tools":
		return true
	}
	return protocol.IsEnvelope(key)
}

// Command carries out a JSON object named by its "do" member. An error is the caller's misuse, and has changed nothing.
func (t *Thread) Command(command *jsonv.Value) *fault.Error {
	if err := t.dispatch(command.GetStr("do"), command); err != nil {
		return err
	}
	t.advance()
	return nil
}

func (t *Thread) dispatch(name string, command *jsonv.Value) *fault.Error {
	switch name {
	case "configure":
		return t.configure(command)
	case "send":
		return t.send(command)
	case "regenerate":
		return t.regenerate(command.GetStr("messageId"))
	case "editMessage":
		return t.editMessage(command.GetStr("messageId"), command.Get("input"))
	case "retry":
		t.retry()
	case "switchBranch":
		return t.switchBranch(command.GetStr("messageId"), command.Get("index"))
	case "cancelQueued":
		return t.cancelQueued(command.GetStr("messageId"))
	case "updateMessage":
		return t.updateMessage(command.GetStr("messageId"), command.Get("fields"))
	case "respondToTool":
		return t.respondToTool(command)
	case "stop":
		if command.Get("disconnects").IsTrue() {
			t.disconnect()
		} else {
			t.stop()
		}
	case "connect":
		return t.connect(command.Get("unasked").IsTrue())
	case "loadOlder":
		return t.loadOlder()
	case "request":
		return t.requestAside(command)
	case "reset":
		return t.reset(command.Get("threadId"))
	case "setMessages":
		return t.setMessages(command)
	case "setAgentState":
		return t.setAgentState(command)
	case "importThread":
		return t.importThread(command)
	case "closeApprovals":
		t.Tools.CloseApprovals("The thread has been removed in another tab, where this call may have run.")
	case "fail":
		t.restAs(failed, fault.Invalid(command.GetStr("error")))
	case "getWireMessages":
		t.History.WriteWires(&t.Out.Body)
	case "getAgenda":
		t.writeAgenda(&t.Out.Body)
	case "merge":
		t.Out.Body.Value(saved.Merge(command.Get("base"), command.Get("first"), command.Get("second")))
	case "getState":
		t.writeState(&t.Out.Body)
	case "head", "end", "continue", "timer", "done":
		t.report(name, command)
	default:
		return fault.Invalid(`there is no command "` + name + `"`)
	}
	return nil
}

var optionsShape = &shape.Shape{Kind: jsonv.Object, Open: true, Fields: []shape.Field{
	{Name: "context", Shape: protocol.Context},
	{Name: "endpoint", Shape: &shape.Shape{Kind: jsonv.Object, Open: true, Fields: []shape.Field{
		{Name: "sends", Shape: &shape.Shape{Kind: jsonv.String, OneOf: []string{"all", "new"}}},
		{Name: "fork", Shape: &shape.Flag},
	}}},
	{Name: "keepCustom", Shape: &shape.Texts},
	{Name: "files", Shape: &shape.Shape{Kind: jsonv.Array, Item: &shape.Shape{Kind: jsonv.Array, Name: "four values", Valid: isFile}}},
	{Name: "tools", Shape: &shape.Shape{Kind: jsonv.Array, Item: &shape.Shape{Kind: jsonv.Object, Open: true, Fields: []shape.Field{
		{Name: "name", Shape: &shape.Text, Need: shape.Required},
		{Name: "type", Shape: &shape.Shape{Kind: jsonv.String, OneOf: []string{"frontend", "backend"}}},
	}}}},
}}

func isFile(v *jsonv.Value) bool { return v.Len() == 4 && v.At(1).Int(0) > 0 }

func (t *Thread) configure(options *jsonv.Value) *fault.Error {
	if err := shape.Check(options, optionsShape, "options"); err != nil {
		return err
	}
	t.options, t.History.Files = options, options.Get("files")
	t.Tools.Configure(options)
	if !t.aside {
		t.Out.Listen(options.Get("events"))
	}
	return nil
}

// report takes the host's word on the effect with the command's id. One that has been released is ignored.
func (t *Thread) report(name string, command *jsonv.Value) {
	id, failure := command.Get("id").Int(0), command.GetStr("error")
	if l := t.linkFor(id); l != nil {
		switch {
		case name == "head":
			l.Head(command.Get("status").Int(0), command.GetStr("contentType"), command.GetStr("retryAfter"))
		case name == "timer":
			l.Timer()
		case name == "end" && command.Get("misused").IsTrue():
			l.End(fault.Invalid(failure))
		case name == "end" && failure != "":
			l.End(fault.New(fault.Network, "The request failed: "+failure))
		case name == "end":
			l.End(nil)
		}
		t.readFrom(l)
		return
	}
	switch {
	case t.paging != nil && id == t.paging.reading:
		t.takePage(command.Get("result"), failure)
	case name == "timer":
		t.Tools.Expire(id)
	case name != "done":
	case id == t.rendering:
		t.rendering = 0
	case command.Get("taken").IsTrue():
		t.Tools.GiveUp(id)
	case t.response == nil || t.response.preparing != id:
		t.Tools.Done(id, command.Get("result"), failure)
	case failure != "":
		t.endResponse(fault.Invalid("prepareRequest failed: "+failure), false)
	default:
		if err := t.prepared(command.Get("result")); err != nil {
			t.endResponse(err.In("prepareRequest returned an invalid request"), false)
		}
	}
}

// setAgentState counts a write that is made while a handler works as that handler's, unless the host saw a person type it.
func (t *Thread) setAgentState(command *jsonv.Value) *fault.Error {
	path, writer := command.Get("path"), t.Tools.Writer()
	if command.Get("typed").IsTrue() {
		writer = nil
	}
	keys := make([]string, path.Len())
	for i := range keys {
		keys[i] = path.At(i).Stringify().Str()
	}
	return t.WriteState(writer, keys, command.Get("value"))
}

func (t *Thread) respondToTool(command *jsonv.Value) *fault.Error {
	approved := command.Get("approved")
	if err := shape.Check(approved, &shape.Flag, "approved"); err != nil {
		return err
	}
	if err := t.Tools.Respond(command.GetStr("toolCallId"), approved.IsTrue(), command.GetStr("reason")); err != nil {
		return err
	}
	if t.status != loading {
		t.restAs(success, nil)
	}
	return nil
}
