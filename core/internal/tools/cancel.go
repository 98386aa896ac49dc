package tools

import (
	"github.com/agui-wasm/agui-wasm/core/internal/history"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
)

// StopWaiting gives up on the listeners of the event with that id.
func (d *Dispatcher) StopWaiting(id int) {
	if t := d.tasks[id]; t != nil && t.phase == announcing {
		d.release(t.call)
	}
}

// LimitWait gives the listeners that are still at work only a moment more. One of
// them may be awaiting the send that was just made, and so waiting for itself.
func (d *Dispatcher) LimitWait() {
	const moment = 500
	for _, t := range d.tasks {
		if t.phase == announcing && t.call.Answer == nil && d.grace == 0 {
			d.grace = d.out.NextID()
			d.out.Timer(d.grace, moment)
		}
	}
}

// EndResponse closes the latest response. If it did not succeed, its answers ask for no follow-up.
func (d *Dispatcher) EndResponse(succeeded bool) {
	d.dropOvertaken()
	d.FollowUp = d.FollowUp && succeeded
	for _, call := range d.recent {
		call.Recent, call.Cancelled = false, !succeeded && call.Pending() == ""
	}
	d.recent = nil
}

// Rejoin notes that a response goes on after all. The answers that the app has given to its calls follow it.
func (d *Dispatcher) Rejoin(s *history.Step) {
	for _, call := range s.Parts {
		if call.Cancelled = call.Cancelled && call.Task == 0; call.Answer.ByApp() {
			d.FollowUp, d.Unsent = true, true
		}
	}
}

// EndBackendCalls ends the turn's calls that still wait for the server, after a stop or a failure.
func (d *Dispatcher) EndBackendCalls(why string) {
	d.eachCall(d.history.TurnStart(), func(call *history.Part) {
		if call.Status == history.InputAvailable && !call.Dispatched && call.Step().Response != "" {
			d.skip(call, why)
		}
	})
}

func (d *Dispatcher) eachCall(from int, visit func(*history.Part)) {
	for _, s := range d.history.Path[from:] {
		for _, p := range s.Parts {
			if p.Type == history.ToolCall {
				visit(p)
			}
		}
	}
}

func (d *Dispatcher) skip(call *history.Part, why string) {
	d.history.Fail(call, why)
	d.history.Set(call, "skipped", jsonv.True())
}

// Cancel ends all work under way, and the waiting too if the agent was busy. The caller releases the host's side.
func (d *Dispatcher) Cancel(wasBusy bool) {
	d.grace, d.Worked = 0, false
	for id, t := range d.tasks {
		t.call.Task, t.call.Cancelled = 0, true
		switch d.history.Set(t.call, "running", nil); {
		case t.call.Answer != nil:
		case t.phase == running:
			d.history.Fail(t.call, history.CallStopped)
		case t.phase == validating:
			d.skip(t.call, history.CallStopped)
		}
		delete(d.tasks, id)
	}
	if !wasBusy {
		return
	}
	for _, call := range d.history.Pending() {
		d.skip(call, history.CallStopped)
	}
	d.eachCall(d.history.TurnStart(), func(call *history.Part) { call.Cancelled = call.Cancelled || call.Dispatched && call.Answer == nil })
	d.FollowUp = false
}
