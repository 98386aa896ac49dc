package reduce

import (
	"cmp"
	"slices"

	"github.com/agui-wasm/agui-wasm/core/internal/fault"
	"github.com/agui-wasm/agui-wasm/core/internal/history"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
	"github.com/agui-wasm/agui-wasm/core/internal/protocol"
	"github.com/agui-wasm/agui-wasm/core/internal/shape"
)

// Three things that servers send mean one thing if the response goes on past them, and another if it ends there:
//
//	                              goes on               ends
//	a result for a frontend call  it is the answer      it was a stand-in
//	an earlier call, again        it was a replay       it is a new call
//	an error, as a RAW event      it was overcome       the run has failed

type doubts struct {
	results []heldResult
	repeats []*callStream
	failure *fault.Error
}

type heldResult struct {
	call   *history.Part
	result *history.Item
}

// goOn notes that the model has said more.
func (r *Reducer) goOn() {
	held := r.doubts.results
	r.doubts = nil
	for _, h := range held {
		if h.call.Held() {
			r.takeResult(h.call, h.result)
		}
	}
}

func (r *Reducer) doubt() *doubts {
	if r.doubts == nil {
		r.doubts = new(doubts)
	}
	return r.doubts
}

// workOn notes that the server has made a new call or answered one, which is too little to make a stand-in an answer.
func (r *Reducer) workOn() {
	if r.doubts != nil {
		r.doubts.repeats, r.doubts.failure = nil, nil
	}
}

// noteFailure takes a RAW event's own event.
func (r *Reducer) noteFailure(raw *jsonv.Value) {
	if shape.SameName(raw.GetStr("event"), protocol.RunError.String()) {
		message, code := protocol.FailureIn(raw)
		r.doubt().failure = &fault.Error{Kind: fault.Agent, Message: cmp.Or(message, raw.GetStr("content"), "The agent failed."), Code: code}
	}
}

// Failure returns the error that the latest run has ended in, or nil.
func (r *Reducer) Failure() *fault.Error {
	if r.Outcome.Error == nil && r.doubts != nil {
		return r.doubts.failure
	}
	return r.Outcome.Error
}

// EndResponse settles all that only the end of the response can.
func (r *Reducer) EndResponse(succeeded bool) {
	doubts := r.doubts
	if r.doubts = nil; doubts != nil && succeeded {
		for _, s := range doubts.repeats {
			// A question about something else goes on past it.
			if asked := r.Outcome.Interrupts.Members(); len(asked) > 0 && !slices.ContainsFunc(asked, func(m jsonv.Member) bool { return m.Value.GetStr("toolCallId") == s.id }) {
				continue
			}
			if s.finished = false; r.releaseHeldBack(s) == nil {
				r.finishCall(s)
			}
		}
	}
	r.SettleCalls(succeeded)
	r.endPredictions()
}
