// Package reduce applies the events of one response to the history and the state.
package reduce

import (
	"cmp"

	"github.com/agui-wasm/agui-wasm/core/internal/effect"
	"github.com/agui-wasm/agui-wasm/core/internal/fault"
	"github.com/agui-wasm/agui-wasm/core/internal/history"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
	"github.com/agui-wasm/agui-wasm/core/internal/patch"
	"github.com/agui-wasm/agui-wasm/core/internal/protocol"
	"github.com/agui-wasm/agui-wasm/core/internal/tools"
)

// Target is what outlives a response.
type Target struct {
	Out      *effect.Outbox
	History  *history.History
	Tools    *tools.Dispatcher
	State    State
	Progress Progress
}

// Outcome is how the latest run of a response ended.
type Outcome struct {
	Error      *fault.Error
	Cancelled  bool
	Interrupts *jsonv.Value
	Result     *jsonv.Value
	// Finished is set if any run of the response has finished.
	Finished bool
}

// Gate sees each RUN_STARTED, and while the reducer is gated every event, and reports whether it is to be applied.
type Gate interface {
	Pass(*protocol.Event) (bool, *fault.Error)
}

// Reducer is the sink for one response, or for one of the past runs in it.
type Reducer struct {
	*Target
	Outcome Outcome
	// Literal merges snapshots and appends text exactly as the specification says, where the default is more helpful.
	Literal bool
	// Passive is set if no handler may run. OnlyAdd and Partial say how snapshots merge.
	Passive, OnlyAdd, Partial bool
	// KeepCustom lists the CUSTOM events that become parts.
	KeepCustom *jsonv.Value
	Gate       Gate
	Gated      bool

	items    map[string]*history.Item // by itemKey
	early    map[string]*history.Item // by call id: the results whose calls have not come
	waiting  []*callStream            // calls that have ended with their arguments unfinished
	texts    []*textStream
	calls    []*callStream
	spans    []string
	doubts   *doubts
	pauses   *jsonv.Value // the interrupts that have come as CUSTOM events
	predicts *jsonv.Value
	customs  int
	usage    *jsonv.Value
	scratch  []byte
	activity patch.Document // the one patched last, whose size is known
}

// Warn implements protocol.Sink.
func (r *Reducer) Warn(message string) { r.Out.Warn(message) }

// Apply implements protocol.Sink.
func (r *Reducer) Apply(e *protocol.Event) *fault.Error {
	if r.Gated || e.Type == protocol.RunStarted && r.Gate != nil {
		if pass, err := r.Gate.Pass(e); !pass {
			return err
		}
	}
	// Payloads are written first, as applying an event may take its values apart.
	// Listeners still see the state after it: the host applies a reply's changes before its effects.
	if r.Out.Wants(effect.Any) {
		r.Out.Emit(effect.Any, e.Value())
	}
	switch e.Type {
	case protocol.TextContent, protocol.ReasoningContent:
		r.extendText(e)
	case protocol.TextStart, protocol.ReasoningStart:
		r.startText(e)
	case protocol.TextEnd, protocol.ReasoningEnd:
		r.endText(e)
	case protocol.CallArgs:
		return r.extendCall(e)
	case protocol.CallStart:
		r.startCall(e)
	case protocol.CallEnd:
		return r.endCall(e)
	case protocol.CallResult:
		r.addResult(e)
	case protocol.StateSnapshot, protocol.StateDelta:
		return r.changeState(e)
	case protocol.ActivitySnapshot:
		r.setActivity(e)
	case protocol.ActivityDelta:
		return r.patchActivity(e)
	case protocol.EncryptedValue:
		r.sign(e)
	case protocol.MessagesSnapshot:
		r.mergeSnapshot(e)
	case protocol.RunStarted:
		r.startRun(e)
	case protocol.RunFinished, protocol.RunError:
		r.endRun(e)
	case protocol.Custom:
		r.takeCustom(e)
	case protocol.Raw:
		r.noteFailure(e.Get("event"))
	case protocol.SpanStart:
		r.spans = append(r.spans, e.ID)
		r.Progress.Show(Reasoning, r.Out)
	default:
		r.Progress.apply(e, r.Out)
	}
	return nil
}

func (r *Reducer) startRun(e *protocol.Event) {
	r.Out.Emit(effect.RunStarted, e.Value())
	if r.Outcome.Finished || r.Outcome.Error != nil {
		r.SettleCalls(r.Succeeding())
	}
	r.Outcome, r.pauses = Outcome{Finished: r.Outcome.Finished}, nil
	if messages := e.Get("input").Get("messages"); messages != nil && !r.History.Live.Joined {
		r.History.Merge(history.Snapshot{Messages: messages, OnlyAdd: true, IsFrontend: r.Tools.IsFrontend})
	}
}

// Succeeding reports whether the latest run has neither failed nor been cancelled.
func (r *Reducer) Succeeding() bool { return r.Outcome.Error == nil && !r.Outcome.Cancelled }

func (r *Reducer) endRun(e *protocol.Event) {
	if usage, live := e.Get("usage"), r.History.Live; usage.Len() > 0 {
		r.Progress.addUsage(usage, r.Out)
		all := new(jsonv.Writer).Open('[').Members(r.usage).Members(usage).Close(']')
		if live.Fields.Get("usage") == nil || jsonv.Equal(live.Fields.Get("usage"), r.usage) {
			r.History.SetStepField(live, "usage", jsonv.Raw(jsonv.Array, all.Bytes))
		}
		r.usage = jsonv.Raw(jsonv.Array, all.Bytes)
	}
	if e.Type == protocol.RunError {
		r.Outcome.Error = FailureOf(e)
		r.SettleCalls(false)
		r.Out.Emit(effect.RunError, e.Value())
		return
	}
	outcome, asked := e.Get("outcome"), r.Outcome.Interrupts
	r.Outcome = Outcome{
		Finished: true, Cancelled: outcome.GetStr("type") == "cancelled",
		Interrupts: outcome.Get("interrupts"), Result: cmp.Or(e.Get("result"), r.Outcome.Result),
	}
	if outcome.Get("interrupts") == nil && !r.Outcome.Cancelled { // a second RUN_FINISHED of one run withdraws nothing
		r.Outcome.Interrupts = cmp.Or(asked, r.pauses)
	}
	r.settle(r.Succeeding(), r.Succeeding())
	r.endPredictions()
	r.Out.Emit(effect.RunFinished, e.Value())
}

// FailureOf returns the error of a RUN_ERROR.
func FailureOf(e *protocol.Event) *fault.Error {
	return &fault.Error{Kind: fault.Agent, Message: cmp.Or(e.Str("message"), "The agent failed and gave no reason."), Code: e.Str("code")}
}

// Overlook takes an event whose content the history has, so that the events after it can be applied.
func (r *Reducer) Overlook(e *protocol.Event) {
	switch e.Type {
	case protocol.TextStart, protocol.ReasoningStart:
		e.Item.State = newTextStream(e)
	case protocol.CallStart:
		e.Item.State = &callStream{finished: true}
	default:
		r.Progress.apply(e, r.Out)
	}
}

func (r *Reducer) mergeSnapshot(e *protocol.Event) {
	streamed := make([][]byte, len(r.texts))
	for i, s := range r.texts {
		if s.item != nil && s.item.Open {
			streamed[i] = s.item.Text()
		}
	}
	r.History.Merge(history.Snapshot{
		Messages:      e.Get("messages"),
		OnlyAdd:       r.OnlyAdd,
		Partial:       r.Partial,
		KeepOrder:     r.Literal,
		IsFrontend:    r.Tools.IsFrontend,
		ActivityTypes: e.Metadata.Get("@ag-ui/client").Get("authoritativeActivityTypes"),
	})
	for i, s := range r.texts {
		if s.item != nil && s.item.Open {
			r.expectRepeat(s, s.item, streamed[i])
		}
	}
}

func (r *Reducer) changeState(e *protocol.Event) *fault.Error {
	if r.hidePredictions() {
		defer r.showPredictions()
	}
	if e.Type == protocol.StateSnapshot {
		r.Out.Emit(effect.StateSnapshot, e.Value())
		return r.takeStateSnapshot(e.Get("snapshot"))
	}
	r.Out.Emit(effect.StateDelta, e.Value())
	return r.skipPatch(e, r.patchState(e.Get("delta")))
}

// skipPatch lets the run go on after a patch that does not fit, unless it passed a limit.
func (r *Reducer) skipPatch(e *protocol.Event, err *fault.Error) *fault.Error {
	if err == nil || err.Kind == fault.Limit {
		return err
	}
	r.Warn("a " + e.Type.String() + " is skipped, as it cannot be applied: " + err.Message)
	return nil
}
