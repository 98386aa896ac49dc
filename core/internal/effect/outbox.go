// Package effect records what the core asks its host to do, as it does no I/O itself.
//
// An effect is a JSON object in the reply's list, named by its "do" member.
// Requests, timers and handlers carry an id that the host's answers quote.
package effect

import (
	"github.com/agui-wasm/agui-wasm/core/internal/change"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
)

// Event is something that an app can listen to.
type Event uint8

// The events.
const (
	ToolCallStart Event = iota
	ToolCallArgs
	ToolCallEnd
	ToolCallResult
	ToolExecuted
	RunStarted
	RunFinished
	RunError
	StateSnapshot
	StateDelta
	Custom
	Warning
	Any
	StateChange
)

var eventNames = [...]string{
	"toolCallStart", "toolCallArgs", "toolCallEnd", "toolCallResult", "toolExecuted", "runStarted", "runFinished",
	"runError", "stateSnapshot", "stateDelta", "custom", "warning", "event", "stateChange",
}

// Outbox collects the changes and effects of one agent.
type Outbox struct {
	change.Log
	// Body goes to the host beside the reply, which spares escaping a request a second time.
	Body jsonv.Writer
	// Now is the host's clock, in milliseconds since 1970.
	Now float64
	// CallsApp is set once the reply holds an effect that runs the app's code.
	CallsApp bool

	listened uint32
	muted    uint32
	lastID   int
}

// NextID returns an id that this agent has not used.
func (o *Outbox) NextID() int {
	o.lastID++
	return o.lastID
}

// Do starts an effect. The caller adds members, then closes the object.
func (o *Outbox) Do(name string, id int) *jsonv.Writer {
	return o.Entry().Open('{').StrField("do", name).Key("id").Int(id)
}

// Timer asks for a "timer" command in ms milliseconds, unless ms is not positive.
func (o *Outbox) Timer(id, ms int) {
	if ms > 0 {
		o.Do("timer", id).Key("ms").Int(ms).Close('}')
	}
}

// Release ends the timer, request and handler that have this id.
func (o *Outbox) Release(id int) { o.Do("release", id).Close('}') }

// CancelAll releases every id, and drops the effects that the host has not carried out yet.
func (o *Outbox) CancelAll() { o.Do("cancel", 0).Close('}') }

// Listen sets the events that have listeners, from a list of their names.
func (o *Outbox) Listen(names *jsonv.Value) {
	o.listened = 0
	for _, name := range names.Members() {
		for event, known := range eventNames {
			if name.Value.Str() == known {
				o.listened |= 1 << event
			}
		}
	}
}

// Wants reports whether the event has a listener.
func (o *Outbox) Wants(event Event) bool { return o.listened&^o.muted&(1<<event) != 0 }

// Mute keeps the events that tell of a run from their listeners, as the app has heard them before or was never meant to.
func (o *Outbox) Mute(muted bool) {
	if o.muted = 0; muted {
		o.muted = ^uint32(1<<ToolExecuted | 1<<Warning | 1<<Any | 1<<StateChange)
	}
}

// Settle ends the promise of loadOlder or request, with a result or with a failure that is not "".
func (o *Outbox) Settle(result *jsonv.Value, failure string) {
	o.Do("settle", 0).Field("result", result).OptionalStr("error", failure).Close('}')
}

// Emit delivers an event if it has a listener.
func (o *Outbox) Emit(event Event, payload *jsonv.Value) { o.EmitAndWait(event, payload, 0) }

// EmitAndWait is Emit, answered by a "done" command with id once the listeners have finished.
func (o *Outbox) EmitAndWait(event Event, payload *jsonv.Value, id int) {
	if o.Wants(event) {
		o.CallsApp = true
		o.Do("emit", id).StrField("name", eventNames[event]).Field("payload", payload).Close('}')
	}
}

// Warn emits a warning.
func (o *Outbox) Warn(message string) {
	if o.Wants(Warning) {
		o.Emit(Warning, jsonv.NewObject().SetStr("message", message))
	}
}
