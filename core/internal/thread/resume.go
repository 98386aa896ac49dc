package thread

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agui-wasm/agui-wasm/core/internal/history"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
	"github.com/agui-wasm/agui-wasm/core/internal/reduce"
)

// This file has what a request says of interrupts, in the forms that servers read.

// propsAndResume returns a request's forwardedProps and its answers to interrupts, either of which may stand for the other.
func (t *Thread) propsAndResume(r *response) (props, resume *jsonv.Value) {
	props = overlaid(overlaid(jsonv.NewObject(), t.options.Get("forwardedProps")), r.params.Get("forwardedProps"))
	if t.aside {
		return props, nil
	}
	command := props.Get("command")
	byHand := t.interrupts.answerByHand(command.Get("resume"))
	if byHand { // it answers one question, and not those of the turn's later requests
		t.forgetResume(r.step)
		t.forgetResume(t.History.Question())
	} else if t.offers("fork") && t.interrupts.passOver() { // a server that resumes may not read the message
		t.forkAt(r.step)
	}
	resume = t.interrupts.carry(t.offers("fork"))
	r.clears = !byHand && slices.ContainsFunc(t.interrupts.carried, func(s *history.Step) bool { return !s.Held() && suspends(s) })
	r.reducer.Gated = r.clears
	if payload := t.interrupts.pauseAnswer(resume); payload != nil && byHand {
		return props, nil
	} else if payload != nil && props.Kind() == jsonv.Object {
		props.Set("command", overlaid(command, jsonv.NewObject().Set("resume", payload)))
	}
	return props, resume
}

func resumeIn(params *jsonv.Value) *jsonv.Value {
	return params.Get("forwardedProps").Get("command").Get("resume")
}

func (t *Thread) forgetResume(s *history.Step) {
	if s == nil || resumeIn(s.Params) == nil {
		return
	}
	s.Params = s.Params.Clone()
	props := s.Params.Get("forwardedProps")
	if props.Get("command").Set("resume", nil).Len() == 0 {
		props.Set("command", nil)
	}
	t.History.Changed(s)
}

// carry returns a request's entries, or nil. An interrupt that has no answer, has expired or is off the path is cancelled.
func (i *interrupts) carry(forks bool) (entries *jsonv.Value) {
	i.carried = slices.DeleteFunc(slices.Clone(i.askers), func(s *history.Step) bool {
		// With forks, it waits in another of the server's threads. One that only names a call goes with that call.
		return (!s.Held() || s.Asking == history.Withdrawn) && forks || !s.Held() && namesCalls(s) && !suspends(s) && !i.insists
	})
	i.insists = false
	ids := map[string]bool{}
	for _, onPath := range [...]bool{true, false} {
		for _, s := range i.carried {
			if s.Held() != onPath {
				continue
			}
			for _, member := range s.Interrupts.Members() {
				if entry := i.entryFor(member.Value, onPath); !ids[entry.GetStr("interruptId")] {
					ids[entry.GetStr("interruptId")], entries = true, jsonv.Appended(entries, entry)
				}
			}
			if s.Asking != history.Withdrawn {
				i.set(s, owed)
			}
		}
	}
	return entries
}

func namesCalls(s *history.Step) bool {
	return !slices.ContainsFunc(s.Interrupts.Members(), func(member jsonv.Member) bool { return member.Value.Get("toolCallId") == nil })
}

func (i *interrupts) entryFor(interrupt *jsonv.Value, onPath bool) *jsonv.Value {
	entry := interrupt.Get("answer")
	if entry != nil && onPath && (isCancelled(interrupt) || !expired(interrupt, i.out.Now)) {
		return entry
	}
	given := entry != nil
	entry = jsonv.NewObject().Set("interruptId", interrupt.Get("id")).SetStr("status", "cancelled")
	if call := i.history.NewestCall(interrupt.GetStr("toolCallId")); history.StandsForCall(interrupt) && onPath && call != nil && call.Answer != nil {
		entry.SetStr("status", "resolved").Set("payload", history.ParseResult(call.Answer.Result))
	}
	if !given { // the transcript keeps what a person chose
		interrupt.Set("answer", entry)
	}
	return entry
}

// parentRunID returns the run that a resume continues, if the server has noted that on its interrupt. It then insists on it.
func (i *interrupts) parentRunID() string {
	for _, s := range i.carried {
		for _, note := range s.Interrupts.At(0).Get("metadata").Members() {
			if id := note.Value.GetStr("interruptedRunId"); id != "" {
				return id
			}
		}
	}
	return ""
}

// A server that pauses with a CUSTOM event may read its answer only in forwardedProps.command.resume.

func isPause(interrupt *jsonv.Value) bool {
	return interrupt.Get("metadata").GetStr("event") == reduce.PauseEvent
}

// answerByHand takes the answer that the app has put there itself, and reports whether an interrupt was open for it.
func (i *interrupts) answerByHand(payload *jsonv.Value) (taken bool) {
	for _, interrupt := range i.visible() {
		if payload != nil && !taken && (interrupt.Get("answer") == nil || isPause(interrupt)) {
			entry := jsonv.NewObject().Set("interruptId", interrupt.Get("id")).SetStr("status", "resolved").Set("payload", payload)
			i.answer(jsonv.Appended(nil, entry))
			taken = true
		}
	}
	return taken
}

// pauseAnswer returns what goes there for a request's entries, or nil.
func (i *interrupts) pauseAnswer(entries *jsonv.Value) *jsonv.Value {
	if entries.Len() == 1 {
		if interrupt := questionsByID(i.carried)[entries.At(0).GetStr("interruptId")].interrupt; isPause(interrupt) && !isCancelled(interrupt) {
			return entries.At(0).Get("payload")
		}
	}
	return nil
}

// passOver closes the open questions on the path without a word to the server, and reports whether there were any.
func (i *interrupts) passOver() (passed bool) {
	for _, s := range i.askers {
		if !s.Held() || s.Asking == history.Withdrawn || i.history.InTurn(s) {
			continue
		}
		for _, member := range s.Interrupts.Members() {
			i.entryFor(member.Value, true)
		}
		if !hasAnswers(s) {
			i.set(s, "")
			passed = true
		}
	}
	return passed
}

// suspends reports whether a step has an interrupt of the server's own kind: a pause, or one with a prefix on its id or reason.
// Such a server has suspended a run, and reads no message in the request that resumes it.
func suspends(s *history.Step) bool {
	return slices.ContainsFunc(s.Interrupts.Members(), func(member jsonv.Member) bool {
		interrupt := member.Value
		return isPause(interrupt) || strings.Contains(interrupt.GetStr("id"), ":") ||
			strings.Contains(interrupt.GetStr("reason"), ":") && !history.StandsForCall(interrupt)
	})
}

// replacesAnswer reports whether the request's entry for an interrupt is the call's answer. In AG-UI, the
// server makes the result of a "tool_call" interrupt from that, and so would have two.
func (i *interrupts) replacesAnswer(call *history.Part) bool {
	for _, s := range i.carried {
		for _, member := range s.Interrupts.Members() {
			if interrupt := member.Value; s == call.Step() && interrupt.GetStr("toolCallId") == call.ID &&
				interrupt.GetStr("reason") == "tool_call" && history.StandsForCall(interrupt) && i.history.InTurn(s) {
				return true
			}
		}
	}
	return false
}

// closeCalls gives the answer of an interrupt to the call that it names, if the resumed run has ended with no result for that.
func (i *interrupts) closeCalls(askers []*history.Step) {
	for _, s := range askers {
		for _, member := range s.Interrupts.Members() {
			call, payload := i.history.NewestCall(member.Value.GetStr("toolCallId")), member.Value.Get("answer").Get("payload")
			switch {
			case !s.Held() || call == nil || call.Dispatched || !call.Unsettled():
			case isCancelled(member.Value):
				i.history.Fail(call, history.Declined)
				i.history.Set(call, "skipped", jsonv.True())
			default:
				answer := history.NewAnswer(call.ID, cmp.Or(payload, jsonv.True()).Stringify(), "")
				answer.Step, answer.Parts = nil, nil
				i.history.SetAnswer(call, answer)
			}
		}
	}
}
