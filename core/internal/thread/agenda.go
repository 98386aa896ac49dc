package thread

import (
	"slices"

	"github.com/agui-wasm/agui-wasm/core/internal/history"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
)

// This file decides when a request goes out, and what it carries. These always hold:
//
//  1. One request is out at a time, and none while a handler or a listener works on an unanswered call.
//  2. Input goes out once, in order, and never passes over a question that came after it.
//  3. A request has one set of context, props and headers.
//  4. After a stop, nothing goes out until the app asks again.
//
// retry, regenerate and editMessage stop the agent and start their request at once, so they are not in the table.

// agenda is what the app has asked for, besides the input in the queue.
type agenda struct {
	// paused holds the queue back, from a stop until the next send or retry.
	paused bool
	// resume is set once every open interrupt has its answer.
	resume bool
	// params were given with answers, for the request that carries those.
	params *jsonv.Value
	// seen is how many questions had been asked when the latest input was sent.
	seen int
	// began is our latest run, of which we know every call that has started.
	began string
	// unconnected is set after connect has failed, which retry then repeats.
	unconnected bool
}

// A request carries the answers that are due, and perhaps the first input in the queue as well.
type cargo uint8

const (
	nothing cargo = iota
	answersAlone
	withQueue
)

// due is the table. The first row that holds decides.
func (t *Thread) due() cargo {
	if t.response != nil || t.Tools.Busy() {
		return nothing
	}
	queue := t.History.Path[t.History.End():]
	var (
		input   = len(queue) > 0 && !t.agenda.paused
		asking  = t.isAsking()
		answers = t.agenda.resume || t.Tools.FollowUp && !asking
		// The person has seen every question so far, and has written instead.
		movedOn = input && t.agenda.seen == t.questionsAsked()
	)
	switch {
	case input && queue[0].Shows() && (movedOn || !asking) && t.resumesAlone() && resumeIn(queue[0].Params) == nil && resumeIn(t.options) == nil:
		return answersAlone
	case input && asking && movedOn:
		return withQueue
	case !answers && (!input || asking):
		return nothing
	case !answers:
		return withQueue
	case !input || asking:
		return answersAlone
	case t.agenda.resume && !movedOn: // a server that resumes may not read new messages
		return answersAlone
	case !t.sharesParams(queue[0]):
		return answersAlone
	}
	return withQueue
}

// resumesAlone reports whether the next request resumes a suspended run, and so can carry no message.
// With forks, a message goes to a new thread instead, unless there are answers to deliver.
func (t *Thread) resumesAlone() bool {
	return slices.ContainsFunc(t.interrupts.askers, func(s *history.Step) bool {
		return s.Held() && suspends(s) && s.Asking != history.Withdrawn && (!t.offers("fork") || isAnswered(s))
	})
}

// isAsking reports whether a call or an interrupt waits for a person.
func (t *Thread) isAsking() bool { return len(t.History.Pending()) > 0 || t.interrupts.unanswered() }

func (t *Thread) questionsAsked() int { return t.Tools.Asked + t.interrupts.asked }

// sharesParams reports whether a queued step would go out with the same params as the answers that are due.
func (t *Thread) sharesParams(queued *history.Step) bool {
	if !queued.Shows() {
		return t.agenda.params == nil
	}
	return jsonv.Equal(queued.Params, layered(t.turnParams(), t.agenda.params))
}

// nextInput returns the queued steps that go out together: messages with the same params, or one run without a message.
func (t *Thread) nextInput() []*history.Step {
	queue, n := t.History.Path[t.History.End():], 1
	for n < len(queue) && queue[0].Shows() && queue[n].Shows() && jsonv.Equal(queue[0].Params, queue[n].Params) {
		n++
	}
	return queue[:n]
}

// canRetry reports whether retry has something to do for an agent at rest.
func (t *Thread) canRetry() bool {
	h := t.History
	if h.End() < len(h.Path) && !t.isAsking() || t.agenda.unconnected {
		return true
	}
	tip := h.Tip()
	return tip != nil && (t.resting == failed || t.resting == stopped || isCutShort(tip))
}

func isCutShort(s *history.Step) bool {
	return s.Role == history.Assistant && (s.Status == history.Failed || s.Status == history.Stopped)
}
