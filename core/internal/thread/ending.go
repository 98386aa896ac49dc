package thread

import (
	"cmp"
	"slices"

	"github.com/agui-wasm/agui-wasm/core/internal/fault"
	"github.com/agui-wasm/agui-wasm/core/internal/history"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
	"github.com/agui-wasm/agui-wasm/core/internal/link"
)

// This file has the end of a response, and what that leaves behind.

// endResponse closes the response, which err or the user's stop may have cut short.
func (t *Thread) endResponse(err *fault.Error, byUser bool) {
	r := t.response
	if r.link != nil {
		r.link.Close()
	}
	if r.clears && r.delivered && !byUser {
		t.start(r.step, &response{runID: newID(), input: r.input, isNews: true, repeats: r.repeats})
		return
	}
	err = t.closeStream(r, err, byUser)
	mayRun := byUser || err != nil && err.Retryable
	if r.joins != nil {
		if t.restoreUnfinished(r, mayRun); t.History.Live == nil {
			t.endJoin(r, err, byUser)
			return
		}
	}
	succeeded, err := t.verdict(r, err, byUser)
	t.Out.Mute(false)
	t.settleAside(r, succeeded)
	// Some servers finish a run after each step of the model, so for a stop only the end of the body says that they are done.
	live, began := t.History.Live, r.link != nil && (byUser || r.delivered && !r.reader.AtRest())
	live.Running = mayRun && began && (t.offers(link.Connect) || t.offers(link.Cancel))
	t.History.Changed(live)
	t.concludeRun(r, err, succeeded)
	if err != nil {
		t.rejoinAfter(r, err, r.joins == nil || live.TextSize() > r.joins.size)
	}
}

// closeStream ends the items that are open, and returns the error that the stream has ended in.
func (t *Thread) closeStream(r *response, err *fault.Error, byUser bool) *fault.Error {
	if r.replay.mode == catchingUp && r.reader.AtRest() {
		err = cmp.Or(t.takeUp(r), err)
	} else if r.replay.mode == catchingUp {
		r.replay.mode = skipped
	}
	// The agent's own error says more than what went wrong with the stream after it.
	if r.joins != nil || r.replay.mode == own || !r.isNews {
		err = cmp.Or(r.reducer.Failure(), err)
	}
	whole := err == nil && !byUser && !r.reducer.Outcome.Cancelled
	if closeErr := r.reader.Close(whole); closeErr != nil && whole {
		_ = r.reader.Close(false) // cutting an item off cannot fail
		return closeErr
	}
	return err
}

// verdict settles the calls of the live step, and says whether its run has answered the request.
func (t *Thread) verdict(r *response, err *fault.Error, byUser bool) (succeeded bool, _ *fault.Error) {
	if t.lacksOurRun(r) && err == nil && !byUser {
		err = fault.Invalid("The server replayed earlier runs, and did not start the one that was asked for.")
	}
	succeeded = err == nil && !byUser && !r.reducer.Outcome.Cancelled
	r.reducer.EndResponse(succeeded)
	t.interrupts.review()
	if succeeded && r.repeats && t.isEmpty(r) {
		return false, &fault.Error{Kind: fault.Agent, Code: emptyAnswer, Retryable: true, Message: emptyAnswerMessage}
	}
	return succeeded, err
}

const (
	emptyAnswer        = "EMPTY_ANSWER"
	emptyAnswerMessage = "The server answered with an empty run, as it does if it skips a request that it has seen."
)

// isEmpty reports whether our run has neither shown nor changed anything.
func (t *Thread) isEmpty(r *response) bool {
	h := t.History
	return r.step.Held() && !slices.ContainsFunc(h.Path[r.step.Index():h.End()], hasShown) &&
		r.asker == nil && r.reducer.Outcome.Result == nil && jsonv.Equal(t.State.Sent, t.State.Root)
}

func hasShown(s *history.Step) bool { return s.Shows() || s.Acted }

func (t *Thread) concludeRun(r *response, err *fault.Error, succeeded bool) {
	h, live, carried := t.History, t.History.Live, t.interrupts.carried
	t.response, t.State.Sent, t.interrupts.carried = nil, nil, nil
	t.Tools.EndResponse(succeeded)
	why := history.CallStopped
	switch {
	case succeeded:
		t.restAs(success, nil)
		h.EndResponse(history.Done)
		if r.replay.known != nil {
			t.interrupts.closePassed()
			t.Tools.DeclinePending()
		}
		if last := live.Last(); r.asker == nil && last != nil && last.Type == history.Text {
			t.interrupts.closeCalls(carried)
		}
		return
	case err != nil:
		t.Tools.Unsent, why = t.Tools.Unsent || r.carriesAnswer, "The response failed before this call had a result."
		t.restAs(failed, err)
		t.markFailed(live, t.err)
		h.EndResponse(history.Failed)
		// If the user had moved on and the server took the request, insisting on its questions could block the thread for good.
		showed := slices.ContainsFunc(h.Path[t.responseStart(live.Index()):live.Index()+1], hasShown)
		if !showed && r.asker == nil && err.Code != emptyAnswer && (r.input == nil || !r.delivered) {
			t.interrupts.reopen(carried)
		}
		t.agenda.paused = t.agenda.paused || t.resumesAlone() // or the queue would ask for this request again
	default:
		t.restAs(stopped, nil)
		h.EndResponse(history.Stopped)
	}
	if t.interrupts.visible() == nil {
		t.Tools.EndBackendCalls(why)
	}
	if r.link == nil {
		t.requeue(live, r.input)
	}
}

// markFailed gives a step an error.
func (t *Thread) markFailed(s *history.Step, failure *jsonv.Value) {
	s.Failure = failure
	t.History.SetStepStatus(s, history.Failed)
	if t.History.Changed(s); s.Fields.Get("error") == nil {
		t.History.SetStepField(s, "error", failure.Get("message"))
	}
}

// unmarkFailed gives a step another status, and its message no error of ours.
func (t *Thread) unmarkFailed(s *history.Step, status string) {
	if s.Failure != nil && jsonv.Equal(s.Fields.Get("error"), s.Failure.Get("message")) {
		t.History.SetStepField(s, "error", nil)
	}
	t.History.SetStepStatus(s, status)
	t.History.Changed(s)
}

// requeue puts back the input of a request that never went out.
func (t *Thread) requeue(response *history.Step, input []*history.Step) {
	next := response
	for _, s := range slices.Backward(input) {
		if next.Parent() == s && s.Held() && t.History.Tip() == response {
			t.History.SetStepStatus(s, history.Queued)
			next = s
		}
	}
	if next != response {
		t.remove(response)
		t.agenda.paused = true
	}
}
