// Package tools decides when the app's tool handlers run, and what becomes of their results.
//
// A frontend call goes through these phases, of which it may skip any:
//
//	validating → pending (in the history) → running → announcing
//
// It is settled once it has an answer or has left the last of them.
package tools

import (
	"cmp"
	"strconv"

	"github.com/agui-wasm/agui-wasm/core/internal/effect"
	"github.com/agui-wasm/agui-wasm/core/internal/history"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
)

const defaultTimeout = 60_000

type phase string

// The first three are also the names of the effects that start them.
const (
	validating   phase = "validate"
	running      phase = "run"
	transforming phase = "transform" // a backend tool's handler has its result
	announcing   phase = "announce"  // the toolExecuted listeners have not finished
)

type task struct {
	call  *history.Part
	phase phase
}

// Dispatcher runs the tools of one agent.
type Dispatcher struct {
	// FollowUp is set while a request has been asked for, to carry answers that the agent has not seen.
	FollowUp bool
	// Unsent is set while the history has such answers.
	Unsent bool
	// SendFollows is set from an answer that setMessages brought until the send that goes with it.
	SendFollows bool
	// Asked counts the calls that have been put to a person.
	Asked int
	// Worked is set when a handler or listener has finished, and may have changed the page.
	Worked bool
	// Stored is set if the host stores the thread, where another tab may have it open.
	Stored bool
	Memory Memory

	out     *effect.Outbox
	history *history.History
	options *jsonv.Value
	tasks   map[int]*task
	recent  []*history.Part // the calls of the latest response
	grace   int             // the id of the timer that LimitWait set
	unsent  []*history.Part
	known   []*history.Part // calls that the response under way may repeat, and that the app may have removed
}

// New returns a dispatcher with no tools.
func New(out *effect.Outbox, h *history.History) *Dispatcher {
	return &Dispatcher{out: out, history: h, tasks: map[int]*task{}}
}

// Busy reports whether the app is still working on a call.
func (d *Dispatcher) Busy() bool {
	for _, t := range d.tasks {
		if t.call.Answer == nil || t.phase == transforming || t.phase == announcing && d.SendFollows {
			return true
		}
	}
	return false
}

// Writer returns the step whose call a handler or listener has most recently begun to work on, or nil.
func (d *Dispatcher) Writer() (s *history.Step) {
	newest := 0
	for id, t := range d.tasks {
		if t.phase != validating && t.call.Held() && id > newest {
			s, newest = t.call.Step(), id
		}
	}
	return s
}

// Payload returns the start of a tool event's payload.
func Payload(call *history.Part) *jsonv.Value {
	return jsonv.NewObject().Set("toolCallId", jsonv.NewString(call.ID)).Set("toolCallName", jsonv.NewString(call.Name))
}

// Began notes a call that the current response is making.
func (d *Dispatcher) Began(call *history.Part) {
	call.Recent, d.recent = true, append(d.recent, call)
}

// Ended takes a call whose arguments have ended. problem says why they do not parse, or is "".
func (d *Dispatcher) Ended(call *history.Part, problem string) {
	tool := d.tool(call.Name)
	switch {
	case call.Answer != nil:
		d.Resolved(call)
		return
	case !isFrontend(tool):
		if problem != "" {
			d.history.Fail(call, invalidArguments+problem)
		}
		return
	}
	if call.Dispatched = true; d.closeRepeat(call) {
		return
	}
	if problem == "" {
		problem = checkArgs(tool, call)
	}
	switch {
	case problem != "":
		d.executed(call, nil, invalidArguments+problem)
	case validatesItself(tool) && waitsFor(tool) != "":
		d.begin(call, validating)
	default:
		d.proceed(call)
	}
}

// AskedAgain takes a call with no outcome that the server has repeated. One from a loaded history is the server's to ask for.
func (d *Dispatcher) AskedAgain(call *history.Part) {
	if !call.Dispatched {
		d.Began(call)
		d.Ended(call, "")
	}
}

// AwaitUnanswered puts the frontend calls that the history ends in to a person, as nobody knows whether they have run.
// It reports whether there were any.
func (d *Dispatcher) AwaitUnanswered() (found bool) {
	s := d.history.Tip()
	for s != nil && !s.Shows() && s.Status == history.Done {
		s = s.Parent()
	}
	if s == nil || s.Role != history.Assistant {
		return false
	}
	for _, call := range s.Parts {
		if call.Status != history.InputAvailable || call.Dispatched || call.Answer != nil || !d.IsFrontend(call.Name) {
			continue
		}
		call.Dispatched, found = true, true
		d.history.Set(call, "pending", jsonv.NewString(cmp.Or(waitsFor(d.tool(call.Name)), "approval")))
		d.Asked++
	}
	if found {
		d.closeDecided()
	}
	return found
}

const invalidArguments = "Invalid arguments: "

func (d *Dispatcher) proceed(call *history.Part) {
	if pending := waitsFor(d.tool(call.Name)); pending != "" {
		d.history.Set(call, "pending", jsonv.NewString(pending))
		d.Asked++
	} else {
		d.begin(call, running)
	}
}

// Resolved takes a call that the server has answered.
func (d *Dispatcher) Resolved(call *history.Part) {
	if tool := d.tool(call.Name); !isFrontend(tool) && tool.Get("hasHandler").IsTrue() {
		d.release(call)
		d.begin(call, transforming)
	}
}

func (d *Dispatcher) track(call *history.Part, next phase, timeout int) int {
	id := d.out.NextID()
	call.Task, d.tasks[id] = id, &task{call, next}
	d.out.Timer(id, timeout)
	return id
}

func (d *Dispatcher) begin(call *history.Part, next phase) {
	payload := Payload(call).Set("args", call.Args)
	if next == transforming {
		payload.Set("result", history.ParseResult(call.Answer.Result))
	} else {
		d.history.Set(call, "running", jsonv.True())
	}
	if next == running && d.Stored {
		payload.SetStr("claim", d.claim(call))
	}
	d.out.Do(string(next), d.track(call, next, d.timeoutOf(call))).Members(payload).Close('}')
	d.out.CallsApp = true
}

func (d *Dispatcher) release(call *history.Part) {
	if call.Task != 0 {
		d.out.Release(call.Task)
		delete(d.tasks, call.Task)
		call.Task = 0
		d.history.Set(call, "running", nil)
	}
}

// Done takes the outcome of the work with that id: a result, or a failure that is not "".
func (d *Dispatcher) Done(id int, result *jsonv.Value, failure string) {
	t := d.tasks[id]
	if t == nil {
		return
	}
	call := t.call
	d.release(call)
	d.Worked = true
	if failure == "" && !result.Within(jsonv.MaxDepth) {
		failure = "The result cannot be kept: " + jsonv.TooDeep().Message
	}
	switch {
	case t.phase == announcing || !call.Held():
	case t.phase == transforming && failure != "":
		d.out.Warn("the handler of " + call.Name + " failed, so the result is shown as it came: " + failure)
	case t.phase == transforming:
		if result != nil {
			d.history.Set(call, "result", result)
		}
	case t.phase == running || failure != "":
		d.executed(call, result, failure)
	case call.Answer == nil:
		d.proceed(call)
	}
}

// Expire takes the timer with that id.
func (d *Dispatcher) Expire(id int) {
	if id == d.grace {
		d.grace = 0
		for waiting := range d.tasks {
			d.StopWaiting(waiting)
		}
	}
	if t := d.tasks[id]; t != nil {
		d.Done(id, nil, "The tool "+t.call.Name+" timed out after "+strconv.Itoa(d.timeoutOf(t.call))+" ms.")
	}
}

func errorResult(failure string) *jsonv.Value { return jsonv.NewObject().SetStr("error", failure) }

// executed shows a frontend call's outcome and tells the app, which decides whether the agent gets it.
func (d *Dispatcher) executed(call *history.Part, result *jsonv.Value, failure string) {
	switch {
	case call.Answer != nil && (failure != "" || result == nil || !call.Answer.ByApp()):
	case failure != "":
		d.history.Fail(call, failure)
	default:
		d.history.Set(call, "result", result)
		d.history.Set(call, "pending", nil)
		if call.Answer == nil {
			d.history.SetStatus(call, history.OutputAvailable)
		}
	}
	if failure != "" {
		result = errorResult(failure)
	}
	if d.out.Wants(effect.ToolExecuted) {
		payload := Payload(call).Set("args", call.Args).Set("result", result).SetStr("error", failure)
		d.out.EmitAndWait(effect.ToolExecuted, payload, d.track(call, announcing, d.toolTimeout()))
	}
	followUp := d.tool(call.Name).Get("followUp")
	if d.options.Get("autoContinue").IsTrue() && (followUp.Kind() != jsonv.Bool || followUp.IsTrue()) {
		d.answer(call, result, failure)
	}
}
