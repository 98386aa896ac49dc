// Package thread joins the core's parts into one agent: commands and network bytes in, changes and effects out.
//
// After every input, advance does the next thing that is due. The status is
// "loading" exactly while a response, a handler or a request is outstanding,
// so a host can tell from it alone when the agent has come to rest.
package thread

import (
	"cmp"
	"slices"

	"github.com/agui-wasm/agui-wasm/core/internal/change"
	"github.com/agui-wasm/agui-wasm/core/internal/effect"
	"github.com/agui-wasm/agui-wasm/core/internal/fault"
	"github.com/agui-wasm/agui-wasm/core/internal/history"
	"github.com/agui-wasm/agui-wasm/core/internal/journal"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
	"github.com/agui-wasm/agui-wasm/core/internal/reduce"
	"github.com/agui-wasm/agui-wasm/core/internal/tools"
)

// The values of status.
const (
	idle    = "idle"
	loading = "loading"
	success = "success"
	failed  = "failed"
	stopped = "stopped"
)

// Thread is one agent.
type Thread struct {
	reduce.Target

	id         string
	options    *jsonv.Value
	status     string
	err        *jsonv.Value
	retryable  bool
	interrupts interrupts
	agenda     agenda
	response   *response
	paging     *paging
	cancelled  *cancellation
	runID      string
	hasOlder   bool
	// aside is set in an agent that the host has opened for one side request.
	aside bool

	// resting is the status to show once nothing is outstanding.
	resting string
	// rendering is the id of the wait for the page to show what a handler did, or 0.
	rendering int
	rounds    int
	// opened is set from the replacement of the thread until the host has been told.
	opened bool
}

// New returns an agent with an empty history and state, as its host assumes it to be.
func New() *Thread {
	out := new(effect.Outbox)
	h := history.New(&out.Log)
	t := &Thread{status: idle, resting: idle, interrupts: interrupts{history: h, out: out, shown: jsonv.NewArray()}}
	t.Target = reduce.Target{Out: out, History: h, Tools: tools.New(out, h)}
	t.State.Root, t.State.KeepsIntegers, t.State.Journal = jsonv.NewObject(), true, journal.Open(h)
	return t
}

func (t *Thread) advance() {
	if t.response == nil && !t.aside && t.Tools.AwaitUnanswered() {
		t.interrupts.review()
	}
	switch load := t.due(); {
	case load == nothing || t.rendering != 0:
	case t.Tools.Worked && t.options.Get("renders").IsTrue(): // which may change the tools and the context
		t.rendering, t.Tools.Worked = t.Out.NextID(), false
		t.Out.Do("render", t.rendering).Close('}')
	default:
		t.sendDue(load)
	}
	switch {
	case t.response != nil:
		t.setStatus(loading)
	case t.Tools.Busy() || t.rendering != 0:
		t.setStatus(loading)
		t.Progress.Show(reduce.ToolCalling, t.Out)
	default:
		t.setStatus(t.resting)
		t.Progress.Show(reduce.Idle, t.Out)
	}
	if retryable := t.status != loading && t.canRetry(); retryable != t.retryable {
		t.retryable = retryable
		t.Out.Start(change.OpSet, change.Path{change.Key("canRetry")}).Bool(retryable).Close(']')
	}
	if older := t.History.Cursor().Kind() == jsonv.String; older != t.hasOlder {
		t.hasOlder = older
		t.Out.Start(change.OpSet, change.Path{change.Key("hasOlder")}).Bool(older).Close(']')
	}
	t.showRunID()
	if t.State.Integers.Changes > 0 && t.status != loading { // what is saved at rest has no entries that are out of date
		t.State.Integers.Forget()
	}
	if t.Tools.Stored && t.status != loading { // another tab may leave this branch, and then needs its changes
		t.State.Journal.CloseRun(t.State.Root)
	}
	t.publish()
}

// publish ends each reply with what is derived from its changes.
func (t *Thread) publish() {
	// Most replies are one token, and in WebAssembly a call costs more than these checks.
	if len(t.interrupts.askers) > 0 || t.interrupts.showing {
		t.interrupts.publish()
	}
	if t.History.PublishPending(); t.History.HasUnsaved() || t.opened || t.State.Integers.Untold || t.State.PredictionsStale || t.Tools.Memory.Unsaved != nil {
		t.save()
	}
}

func (t *Thread) setStatus(status string) {
	if t.status != status {
		t.status = status
		t.Out.SetRootStr("status", status)
	}
}

// showRunID shows the latest run on the path.
func (t *Thread) showRunID() {
	id := ""
	for s := cmp.Or(t.History.Live, t.History.Tip()); s != nil && id == ""; s = s.Parent() {
		if id = s.Fields.GetStr("runId"); s.Response == "" && s.Shows() && s.Role == history.Assistant {
			break
		}
	}
	if id != t.runID {
		t.runID = id
		t.Out.SetRootStr("runId", id)
	}
}

func (t *Thread) setID(id string) {
	if t.id != id {
		t.id, t.Tools.Memory.Thread = id, id
		t.Out.SetRootStr("threadId", id)
	}
}

// restAs sets the status that the agent will rest in, and the error that goes with it.
func (t *Thread) restAs(status string, err *fault.Error) {
	t.resting = status
	t.showError(describe(err))
}

// restAsTip rests in the status that the last response ended in.
func (t *Thread) restAsTip() {
	if tip := t.History.Tip(); tip == nil || !isCutShort(tip) {
		t.restAs(success, nil)
	} else if t.restAs(stopped, nil); tip.Failure != nil {
		t.resting = failed
		t.showError(tip.Failure)
	}
}

func describe(err *fault.Error) *jsonv.Value {
	if err == nil {
		return nil
	}
	var w jsonv.Writer
	w.Open('{').StrField("message", err.Message).StrField("kind", string(err.Kind))
	if err.Code != "" {
		w.StrField("code", err.Code)
	}
	if err.Status != 0 {
		w.Key("status").Int(err.Status)
	}
	if err.Body != "" {
		w.StrField("body", err.Body)
	}
	return jsonv.Raw(jsonv.Object, w.Key("retryable").Bool(err.Retryable).Close('}').Bytes)
}

func (t *Thread) showError(err *jsonv.Value) {
	if t.err != err {
		t.err = err
		t.Out.Start(change.OpSet, change.Path{change.Key("error")}).Value(err).Close(']')
	}
}

// stop ends all that is outstanding, also at the server, and keeps what has arrived.
func (t *Thread) stop() {
	t.disconnect()
	t.abandon()
}

// disconnect is stop, but for a run that the server can go on with.
func (t *Thread) disconnect() {
	busy := t.status == loading
	if t.paging != nil {
		t.dropPaging()
		t.Out.Settle(nil, "")
	}
	if t.response != nil {
		t.endResponse(nil, true)
	}
	t.Tools.Cancel(busy)
	if t.Out.CancelAll(); t.isCancelling() { // the host lets that request go on, but not its timer
		t.cancelled.link.Arm()
	}
	if busy {
		t.halt()
	}
}

// halt gives up all that was wanted. Input stays in the queue.
func (t *Thread) halt() {
	for _, s := range slices.Clone(t.History.Path[t.History.End():]) {
		if !s.Shows() {
			t.remove(s)
		}
	}
	t.agenda, t.rendering, t.Tools.FollowUp = agenda{paused: true, began: t.agenda.began}, 0, false
	t.restAs(stopped, nil)
}

// writeState writes the whole state, which a host's copy must equal.
func (t *Thread) writeState(w *jsonv.Writer) {
	t.History.Write(w.Open('{').Key("messages"))
	w.Key("error").Value(t.err).StrField("status", t.status).Field("agentState", t.State.Root).StrField("threadId", t.id)
	w.Field("interrupts", t.interrupts.shown).Key("canRetry").Bool(t.retryable)
	w.StrField("runId", t.runID).Key("hasOlder").Bool(t.hasOlder)
	t.History.WritePending(w.Key("pendingToolCalls"))
	t.Progress.Write(w)
	w.Close('}')
}
