package protocol

import (
	"strconv"

	"github.com/agui-wasm/agui-wasm/core/internal/fault"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
)

// What the sink can rely on, whatever the server sent:
//
//   - An item is opened before it is extended or closed, and not again until it has closed.
//   - Only a tool call is extended after it has closed. Whether that text is of use is the sink's business.
//   - Every item is closed before its run's last event, or by Reader.Close.
//   - A run that has failed does not finish.

// RunState is how far the response's latest run has come.
type RunState uint8

// The states of a run.
const (
	NotStarted  RunState = iota
	unannounced          // events came before RUN_STARTED
	Running
	Finished
	Failed
)

type order struct {
	State RunState
	// Started is set once a run has been announced.
	Started bool
	runID   string
	// resumed is set once a run has gone on after RUN_FINISHED. Some servers send one after each model step.
	resumed bool

	items  map[string]*Item
	opened []*Item
	// latest is the item of each family that an event touched last.
	latest [SubagentStarted + 1]*Item
	lanes  []*Item // the open chunked items: at most one for each owner
	minted int

	lastToken *Event
	lastBody  *jsonv.Value
}

func (r *Reader) sequence(e *Event) *fault.Error {
	// A token that repeats the one before it, which was in order, is in order too.
	if e == r.lastToken && e.body == r.lastBody {
		e.Item = r.latest[e.Type.opener()]
		return r.Sink.Apply(e)
	}
	r.lastToken = nil
	switch e.Type {
	case RunStarted:
		return r.startRun(e)
	case RunFinished, RunError:
		return r.endRun(e)
	}
	if r.State != Running && (r.State != NotStarted || r.Strict || e.Type != Custom && e.Type != Raw) { // a server may greet with those
		if err := r.outsideRun(e); err != nil {
			return err
		}
		r.resumed = r.resumed || e.Type == CallResult || e.Type.streamed() && e.Type.phase() != end
	}
	if e.Type.streamed() && e.Type.phase() == chunk {
		return r.expand(e)
	}
	if len(r.lanes) > 0 {
		if err := r.closeLanes(e, Implied); err != nil {
			return err
		}
	}
	if e.Type <= SubagentError {
		err := r.track(e)
		if e.Type.streamed() && e.Type.phase() == content && e.Item.open && !e.derived {
			r.lastToken, r.lastBody = e, e.body
		}
		return err
	}
	return r.Sink.Apply(e)
}

func (r *Reader) outsideRun(e *Event) *fault.Error {
	if r.State >= Finished {
		return r.violation(e.Type.String() + " came after the run had ended")
	}
	r.State = unannounced
	return r.violation("events came before RUN_STARTED")
}

func (r *Reader) startRun(e *Event) *fault.Error {
	if r.State == Running {
		return r.violation("RUN_STARTED came while a run was active")
	}
	if r.State >= Finished {
		if err := r.Close(r.State == Finished); err != nil {
			return err
		}
	}
	r.State, r.Started, r.runID, r.resumed = Running, true, e.ID, false
	// We read all that 1.1 adds, but the tests of 1.0 want a warning.
	if version := e.Str("protocolVersion"); version != "" && !isKnownVersion(version) && (r.Strict || version != "1.1") {
		r.warn("the server speaks AG-UI " + version + ", and this client " + Version)
	}
	return r.Sink.Apply(e)
}

func isKnownVersion(version string) bool {
	if len(version) < len("0.0") || version[:2] != "0." {
		return version == Version
	}
	_, err := strconv.Atoi(version[2:])
	return err == nil
}

func (r *Reader) endRun(e *Event) *fault.Error {
	outcome := e.Get("outcome").GetStr("type")
	late := r.State == Failed || r.State == Finished && e.Type == RunFinished
	if late || r.State == NotStarted && e.Type == RunFinished {
		// A repeated RUN_FINISHED counts only if it ends more content, or has more to say than success.
		ignored := r.State == Failed || late && !r.resumed && (outcome == "" || outcome == "success")
		if err := r.outsideRun(e); err != nil || ignored {
			return err
		}
	}
	ending, state := Cut, Failed
	if e.Type == RunFinished {
		state = Finished
		if outcome != "cancelled" {
			ending = Implied
		}
	}
	if err := r.closeLanes(e, ending); err != nil {
		return err
	}
	for _, item := range r.opened {
		if item.open && state == Finished {
			if err := r.violation("RUN_FINISHED came before " + item.describe(item.opener.closer())); err != nil {
				return err
			}
		}
	}
	if err := r.Close(ending != Cut); err != nil {
		return err
	}
	r.State, r.resumed = state, false
	return r.Sink.Apply(e)
}

// Forget lets the run that is starting use the ids of earlier runs for items of its own.
func (r *Reader) Forget() {
	r.items, r.minted = nil, 0
	clear(r.latest[:])
}

// Opened returns how many items the latest run has opened.
func (r *Reader) Opened() int { return len(r.opened) }

// AtRest reports whether the latest run has ended, and nothing has gone on since.
func (r *Reader) AtRest() bool { return r.State >= Finished && !r.resumed }

// Foreign reports whether the response began with a frame of another protocol, and has had no run since.
func (r *Reader) Foreign() bool { return r.strange && r.State < Running }

// Complete reports whether the response would be whole if it ended here, cleanly or by a lost connection.
func (r *Reader) Complete(lost bool) bool {
	if r.State != Finished || !r.resumed {
		return r.State >= Finished
	}
	for _, item := range r.opened {
		if item.open && item.expectsEnd {
			return false
		}
	}
	return !lost
}

// Close ends the items that are still open. They count as whole if succeeded is set.
func (r *Reader) Close(succeeded bool) *fault.Error {
	ending := Cut
	if succeeded {
		ending = Forgotten
	}
	r.lanes = nil
	for len(r.opened) > 0 {
		item := r.opened[0]
		item.announced = false
		if item.early != nil {
			r.warn("the tool call " + item.ID + " is ignored, as no TOOL_CALL_START gave its name")
		}
		if err := r.close(item, ending); err != nil {
			return err
		}
		r.opened = r.opened[1:]
	}
	return nil
}
