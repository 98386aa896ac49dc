package thread

import (
	"slices"

	"github.com/agui-wasm/agui-wasm/core/internal/change"
	"github.com/agui-wasm/agui-wasm/core/internal/clock"
	"github.com/agui-wasm/agui-wasm/core/internal/effect"
	"github.com/agui-wasm/agui-wasm/core/internal/fault"
	"github.com/agui-wasm/agui-wasm/core/internal/history"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
)

// The values of a step's Asking. It is cleared once the server has started a run on the answers.
const (
	// open: its interrupts show, and gather their answers.
	open = "open"
	// owed: their answers are settled, and go with each request until one reaches the server.
	owed = "owed"
	// reopened: the run that carried them failed before it showed anything. Those that were not cancelled show again.
	reopened = "reopened"
)

// interrupts follows the steps whose questions the server still waits on. One that is off the path is cancelled.
type interrupts struct {
	history *history.History
	out     *effect.Outbox
	askers  []*history.Step
	// carried are the askers whose answers the request under way has.
	carried []*history.Step
	asked   int
	shown   *jsonv.Value
	showing bool // shown is not empty
	// withheld is set if the latest retry left out a cancellation that the server had turned down.
	// insists is set for a retry that has those which are otherwise left out.
	withheld, insists bool
}

func isCancelled(interrupt *jsonv.Value) bool {
	return interrupt.Get("answer").GetStr("status") == "cancelled"
}

func expired(interrupt *jsonv.Value, now float64) bool {
	deadline, ok := clock.ParseISO(interrupt.GetStr("expiresAt"))
	return ok && deadline <= now
}

func awaitsAnswer(interrupt *jsonv.Value) bool {
	return interrupt.Get("answer") == nil && !history.StandsForCall(interrupt)
}

// visible returns those that a person can answer.
func (i *interrupts) visible() (list []*jsonv.Value) {
	for _, s := range i.askers {
		for _, member := range s.Interrupts.Members() {
			if s.Held() && (s.Asking == open || s.Asking == reopened && !isCancelled(member.Value)) && !history.StandsForCall(member.Value) {
				list = append(list, member.Value)
			}
		}
	}
	return list
}

func (i *interrupts) unanswered() bool { return slices.ContainsFunc(i.visible(), awaitsAnswer) }

// publish brings the state's list up to date.
func (i *interrupts) publish() {
	if visible := i.visible(); len(visible)+i.shown.Len() > 0 {
		list := jsonv.NewArray()
		for _, interrupt := range visible {
			list.Push(interrupt)
		}
		list = list.Clone()
		i.out.Diff(change.Path{change.Key("interrupts")}, i.shown, list)
		i.shown, i.showing = list, len(visible) > 0
	}
}

func (i *interrupts) set(s *history.Step, asking string) {
	if s.Asking = asking; asking == "" {
		i.askers = slices.DeleteFunc(slices.Clone(i.askers), func(other *history.Step) bool { return other == s })
	} else if !slices.Contains(i.askers, s) {
		i.askers = append(slices.Clip(i.askers), s)
	}
	if asking == open {
		if i.history.MarkStandIns(s); slices.ContainsFunc(s.Interrupts.Members(), func(member jsonv.Member) bool { return awaitsAnswer(member.Value) }) {
			i.asked++
		}
	}
	if i.history.Holds(s) {
		i.history.ShowInterrupts(s)
	}
}

// ask makes a step end with questions, or with none if list is nil.
func (i *interrupts) ask(s *history.Step, list *jsonv.Value) {
	if s.Interrupts = list; list == nil {
		i.set(s, "")
	} else {
		i.set(s, open)
	}
}

// load finds the askers of a tree that has been opened.
func (i *interrupts) load() {
	i.askers, i.carried = nil, nil
	history.Walk(i.history.Path, func(s *history.Step) {
		if s.Asking != "" {
			i.askers = append(i.askers, s)
		}
	})
	i.asked++
	i.review()
}

// review looks at the open interrupts again, as the app may have been given their calls since.
func (i *interrupts) review() {
	for _, s := range i.askers {
		if s.Asking == open && s.Held() {
			i.history.MarkStandIns(s)
			i.history.ShowInterrupts(s)
		}
	}
}

// question is an interrupt and the step that asks it.
type question struct {
	interrupt *jsonv.Value
	asker     *history.Step
}

// questionsByID has, of those on the path, the first that the last asker has under each id.
func questionsByID(askers []*history.Step) map[string]question {
	questions := map[string]question{}
	for _, s := range askers {
		for _, member := range slices.Backward(s.Interrupts.Members()) {
			if s.Held() {
				questions[member.Value.GetStr("id")] = question{member.Value, s}
			}
		}
	}
	return questions
}

// check refuses answers that the server would.
func (i *interrupts) check(entries *jsonv.Value) *fault.Error {
	questions := questionsByID(slices.Concat(i.carried, i.askers))
	for _, member := range entries.Members() {
		id := member.Value.GetStr("interruptId")
		switch interrupt := questions[id].interrupt; {
		case interrupt == nil:
			return fault.Invalid(`the interrupt "` + id + `" is not open`)
		case member.Value.GetStr("status") != "cancelled" && expired(interrupt, i.out.Now):
			return fault.Invalid(`the interrupt "` + id + `" has expired, so it can only be cancelled`)
		}
	}
	return nil
}

// answer takes checked entries, and reports whether they complete a resume. As with tools, an answer that is on its way wins.
func (i *interrupts) answer(entries *jsonv.Value) bool {
	var answered []*history.Step
	questions := questionsByID(i.askers)
	for _, member := range entries.Members() {
		if q := questions[member.Value.GetStr("interruptId")]; q.asker != nil && !slices.Contains(i.carried, q.asker) {
			q.interrupt.Set("answer", member.Value.Clone())
			answered = append(answered, q.asker)
		}
	}
	for _, s := range slices.Compact(answered) {
		i.history.ShowInterrupts(s)
	}
	return answered != nil && !slices.ContainsFunc(i.visible(), func(interrupt *jsonv.Value) bool {
		return awaitsAnswer(interrupt) && !expired(interrupt, i.out.Now)
	})
}

// delivered notes that the server has started on the request.
func (i *interrupts) delivered() {
	for _, s := range i.carried {
		if s.Asking == history.Withdrawn {
			i.ask(s, nil)
		} else {
			i.set(s, "")
		}
	}
}

// withdrawRemoved keeps the ids of open interrupts whose steps have left the tree, as the server still waits on them.
func (i *interrupts) withdrawRemoved() {
	for _, s := range i.askers {
		if i.history.Holds(s) {
			continue
		}
		stub := history.NewStep(history.Assistant, history.Done)
		for _, member := range s.Interrupts.Members() {
			stub.Interrupts = jsonv.Appended(stub.Interrupts, jsonv.NewObject().Set("id", member.Value.Get("id")))
		}
		stub.Asking = history.Withdrawn
		i.set(s, "")
		i.history.Insert(stub, 0)
		i.set(stub, history.Withdrawn)
	}
}

// reopen shows the answered questions of some askers again.
func (i *interrupts) reopen(askers []*history.Step) {
	for _, s := range askers {
		if s.Held() && s.Asking != history.Withdrawn && hasAnswers(s) {
			i.set(s, reopened)
		}
	}
}

func isAnswered(s *history.Step) bool {
	return slices.ContainsFunc(s.Interrupts.Members(), func(member jsonv.Member) bool {
		return member.Value.Get("answer") != nil && !isCancelled(member.Value)
	})
}

func hasAnswers(s *history.Step) bool {
	return slices.ContainsFunc(s.Interrupts.Members(), func(member jsonv.Member) bool { return !isCancelled(member.Value) })
}

// closePassed closes the questions that the path has gone on from, on a branch where the server had their answers.
func (i *interrupts) closePassed() {
	for _, s := range i.askers {
		if s.Held() && s.Asking != history.Withdrawn && slices.ContainsFunc(i.history.Path[s.Index()+1:], func(later *history.Step) bool {
			return later.Role == history.Assistant && (later.Shows() || later.Status == history.Done)
		}) {
			i.set(s, "")
		}
	}
}
