package tools

import (
	"github.com/agui-wasm/agui-wasm/core/internal/fault"
	"github.com/agui-wasm/agui-wasm/core/internal/history"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
)

// Respond takes a person's decision on a pending call.
func (d *Dispatcher) Respond(callID string, approved bool, reason string) *fault.Error {
	var call *history.Part
	for _, pending := range d.history.Pending() {
		if call == nil && pending.ID == callID {
			call = pending
		}
	}
	if call == nil {
		return fault.Invalid(`the tool call "` + callID + `" is not in pendingToolCalls`)
	}
	tool := d.tool(call.Name)
	if approved && !isFrontend(tool) {
		return fault.Invalid("register the frontend tool " + call.Name + " before approving its call")
	}
	call.Cancelled = false
	d.rememberDecision(call, approved)
	switch problem := checkArgs(tool, call); {
	case approved && problem != "": // the schema may have changed since the thread was saved
		d.executed(call, nil, invalidArguments+problem)
	case !approved && reason != "":
		d.executed(call, nil, history.Declined+" Reason: "+reason)
	case !approved:
		d.executed(call, nil, history.Declined)
	case tool.Get("hasHandler").IsTrue():
		d.history.Set(call, "pending", nil)
		d.begin(call, running)
	default:
		d.executed(call, jsonv.NewObject().Set("approved", jsonv.True()), "")
	}
	return nil
}

// DeclinePending closes the calls that the user has passed over by writing a new message.
func (d *Dispatcher) DeclinePending() {
	for _, call := range d.history.Pending() {
		switch {
		case d.history.InTurn(call.Step()):
		case call.Pending() == "approval" && waitsFor(d.tool(call.Name)) == "": // it waited as nobody knew whether it had run
			d.history.Fail(call, history.Unanswered)
		default:
			d.history.Fail(call, history.Declined)
		}
	}
}
