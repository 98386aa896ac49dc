package thread

import (
	"slices"

	"github.com/agui-wasm/agui-wasm/core/internal/fault"
	"github.com/agui-wasm/agui-wasm/core/internal/history"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
	"github.com/agui-wasm/agui-wasm/core/internal/link"
	"github.com/agui-wasm/agui-wasm/core/internal/protocol"
	"github.com/agui-wasm/agui-wasm/core/internal/reduce"
)

// Lost connections in a row that are made again although they have brought nothing new.
const maxRejoins = 5

// joining is a response that reads the thread's runs, and asks for none.
type joining struct {
	// asked is set if the app called connect, and so is told if that fails. thenRetry is set if it called retry.
	asked, thenRetry bool
	// tries counts the connections before it that were lost, since size last grew.
	tries int
	// before is how the agent rested, and how the unfinished step had ended. Both come back unless its run is found.
	before struct {
		resting, status string
		err             *jsonv.Value
	}
	// size is how much text the unfinished step holds. The events of its run are held back until they bring as much.
	size, brought int
	held          []*protocol.Event
}

// connect takes the command of that name. The host gives it unasked whenever it has opened a thread.
func (t *Thread) connect(unasked bool) *fault.Error {
	switch {
	case unasked && !t.canRejoin(), t.status == loading:
	case !t.offers(link.Connect) && !t.offers(link.History):
		return fault.Invalid(`the endpoint has neither "connect" nor "history"`)
	default:
		t.join(&joining{asked: !unasked})
	}
	return nil
}

func (t *Thread) canRejoin() bool {
	tip := t.History.Tip()
	return tip != nil && tip.Running && t.offers(link.Connect)
}

func (t *Thread) join(j *joining) {
	r, rejoins := &response{joins: j}, t.canRejoin()
	j.before.resting, j.before.err = t.resting, t.err
	t.response, t.agenda.unconnected = r, false
	t.listen(r)
	r.reducer.Gated, r.replay.mode = true, between
	t.showError(nil)
	t.Progress.Show(reduce.Loading, t.Out)
	if rejoins {
		r.step = t.History.Tip()
		r.runID, j.before.status, j.size = r.step.Fields.GetStr("runId"), r.step.Status, r.step.TextSize()
		t.unmarkFailed(r.step, history.Streaming)
	}
	r.begin = func() {
		if r.begin = nil; rejoins || !t.offers(link.History) {
			t.openConnection(r.runID)
			return
		}
		t.dropPaging()
		t.paging = new(paging)
		t.askForPage("")
	}
	if !t.isCancelling() {
		r.begin()
	}
}

func (t *Thread) openConnection(runID string) {
	r := t.response
	if !t.offers(link.Connect) {
		t.endResponse(nil, false)
		return
	}
	request := t.requestFor(link.Connect, runID)
	if r.joins.tries > 0 {
		request.Wait = link.Backoff(r.joins.tries)
	}
	r.link = link.Open(t.Out, request)
}

// catchUp holds an event of the unfinished run back. The step is made afresh from those in one reply, so that its text never shrinks or doubles.
func (t *Thread) catchUp(r *response, e *protocol.Event) *fault.Error {
	j := r.joins
	if j.brought, j.held = j.brought+len(e.Delta), append(j.held, e.Keep()); j.brought < j.size {
		return t.History.CheckSize(j.brought + 64*len(j.held))
	}
	return t.takeUp(r)
}

// takeUp makes the unfinished step the live one. It keeps the parts up to the last call that the app has worked on.
// If the run has ended with less than we were shown, and no snapshot to make up for that, only its end counts.
func (t *Thread) takeUp(r *response) (err *fault.Error) {
	h, s, held := t.History, r.step, r.joins.held
	afresh := r.joins.brought >= r.joins.size || slices.ContainsFunc(held, func(e *protocol.Event) bool { return e.Type == protocol.MessagesSnapshot })
	r.joins.held, r.replay.mode, r.reducer.Gated = nil, own, false
	r.reducer.Passive = s.Joined || !t.Tools.Stored && t.agenda.began != r.runID
	s.Running, s.Failure, h.Live = false, nil, s
	t.Tools.Rejoin(s)
	h.Changed(s)
	kept := len(s.Parts)
	for afresh && kept > 0 && (!s.Parts[kept-1].Dispatched || s.Parts[kept-1].Fields.Get("skipped") != nil) {
		kept--
	}
	calls := map[string]bool{}
	for _, p := range s.Parts[:kept] {
		if p.Type == history.ToolCall {
			calls[p.ID] = true
		}
	}
	if afresh && kept == 0 {
		t.State.Journal.Close(t.State.Root)
		t.State.Journal.TakeBack(s)
		t.RewindState()
	}
	if afresh {
		h.Truncate(s, kept)
	}
	t.Progress.StartTurn(t.Out)
	for i, e := range held {
		t.Out.Mute(i < len(held)-1)
		switch repeats := e.Type == protocol.CallStart && calls[e.ID]; {
		case e.Type == protocol.RunStarted:
		case (repeats || len(calls) > 0 || !afresh) && e.Type != protocol.MessagesSnapshot && e.Type != protocol.RunFinished && e.Type != protocol.RunError:
			if r.reducer.Overlook(e); repeats {
				delete(calls, e.ID)
			}
		case err == nil:
			err = r.reducer.Apply(e)
		}
	}
	t.Out.Mute(false)
	t.follow(r)
	return err
}

// restoreUnfinished gives the unfinished step back its ending, if a connection has ended without its run.
// Unless that was cut short, the server has said that it has no such run.
func (t *Thread) restoreUnfinished(r *response, mayRun bool) {
	if s := r.step; s != nil && s != t.History.Live && s.Status == history.Streaming {
		if t.History.SetStepStatus(s, r.joins.before.status); s.Failure != nil {
			t.markFailed(s, s.Failure)
		}
		s.Running = mayRun
		t.History.Changed(s)
	}
}

// endJoin ends a connection that no run is live in.
func (t *Thread) endJoin(r *response, err *fault.Error, byUser bool) {
	j := r.joins
	t.response, t.resting = nil, j.before.resting
	t.showError(j.before.err)
	switch {
	case byUser:
	case err != nil && j.asked:
		t.agenda.unconnected = true
		t.restAs(failed, err)
	case j.thenRetry && !t.canRejoin():
		t.setStatus(t.resting)
		t.retry()
	case err != nil:
		t.rejoinAfter(r, err, false)
	case r.replay.last != nil || j.asked && (t.resting == idle || t.resting == failed) && t.History.Tip() != nil && !isCutShort(t.History.Tip()):
		t.restAsTip()
	}
}

// rejoinAfter connects again if err has cut off a run that goes on.
func (t *Thread) rejoinAfter(r *response, err *fault.Error, broughtText bool) {
	tries := 1
	if !broughtText && !r.link.Lasted() {
		tries += r.joins.tries
	}
	if err.Retryable && tries <= maxRejoins && t.canRejoin() {
		t.join(&joining{tries: tries})
	}
}
