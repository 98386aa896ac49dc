package thread

import (
	"slices"
	"strconv"

	"github.com/agui-wasm/agui-wasm/core/internal/fault"
	"github.com/agui-wasm/agui-wasm/core/internal/history"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
	"github.com/agui-wasm/agui-wasm/core/internal/shape"
)

// This file has the ways of going back. None destroys what was shown, and the state goes back with the path.

func (t *Thread) retry() {
	h := t.History
	if t.status == loading || !t.canRetry() {
		return
	}
	if t.agenda.unconnected || t.canRejoin() {
		t.agenda.paused = false
		t.join(&joining{asked: t.agenda.unconnected && !t.canRejoin(), thenRetry: t.canRejoin()})
		return
	}
	if h.End() < len(h.Path) && !t.isAsking() {
		t.agenda.paused = false
		return
	}
	t.stop()
	queue, tip := t.takeQueue(), h.Tip()
	at, next, askAs, repeats := h.End(), newResponseStep(nil), "", false
	if isCutShort(tip) {
		kind := fault.Kind(tip.Failure.GetStr("kind"))
		turnedDown := kind == fault.Agent
		repeats, next.Params = turnedDown || kind == fault.Truncated || tip.Shows() && kind != fault.Limit, tip.Params
		skipped := tip.Failure.GetStr("code") == emptyAnswer
		at = t.keepWhatActed(t.responseStart(tip.Index()))
		if skipped && at == h.TurnStart() && at > 0 {
			askAs = newID()
		}
		// One server turns down a cancellation for good, and another insists on it, so retries take turns.
		t.interrupts.withheld = turnedDown && !t.interrupts.withheld
		t.interrupts.insists = t.interrupts.withheld
		if asker := t.askerBefore(at); asker != nil && asker.Response != tip.Response && (hasAnswers(asker) || !t.interrupts.withheld) {
			t.interrupts.set(asker, owed)
		}
	}
	if at == len(h.Path) && t.isAsking() { // the request follows once the person has answered
		t.Tools.FollowUp = true
		t.restAs(success, nil)
	} else {
		t.runFrom(at, next, askAs, repeats)
	}
	t.restoreQueue(queue)
	t.agenda.paused = false
}

// takeQueue takes the queued steps off the path, so that they do not stay behind with a branch.
func (t *Thread) takeQueue() []*history.Step {
	h := t.History
	queue := slices.Clone(h.Path[h.End():])
	if len(queue) > 0 {
		h.Replace(h.End(), len(h.Path))
	}
	return queue
}

func (t *Thread) restoreQueue(queue []*history.Step) {
	for _, s := range queue {
		t.History.Insert(s, len(t.History.Path))
	}
}

// responseStart returns where the response that made a step begins.
func (t *Thread) responseStart(at int) int {
	path := t.History.Path
	for at > 0 && path[at].Response != "" && path[at-1].Response == path[at].Response {
		at--
	}
	return at
}

// keepWhatActed returns the position after the last call from a position on that has run or been settled.
// What came after that call in its step becomes a step of its own.
func (t *Thread) keepWhatActed(from int) int {
	h := t.History
	for _, s := range slices.Backward(h.Path[from:]) {
		kept := len(s.Parts)
		for kept > 0 && !s.Parts[kept-1].Acted() {
			kept--
		}
		if kept == 0 && !s.Acted {
			continue
		}
		if kept < len(s.Parts) {
			h.Split(s, kept)
		}
		t.unmarkFailed(s, history.Done)
		s.Failure = nil
		return s.Index() + 1
	}
	return from
}

// askerBefore returns the step whose questions a response at that position answers, or nil.
func (t *Thread) askerBefore(at int) *history.Step {
	for _, s := range slices.Backward(t.History.Path[:at]) {
		if s.Interrupts != nil && s.Asking != history.Withdrawn {
			return s
		}
		if s.Shows() || !isCutShort(s) {
			break
		}
	}
	return nil
}

func (t *Thread) regenerate(messageID string) *fault.Error {
	h := t.History
	target := h.Message(messageID)
	if messageID != "" && target == nil {
		return noSuchMessage(messageID)
	}
	if target == nil && t.status == failed && t.canRetry() {
		t.retry()
		return nil
	}
	t.stop()
	at := h.TurnStart()
	switch {
	case target == nil && !t.isAsking() && h.End() < len(h.Path), target != nil && target.Status == history.Queued:
		t.agenda.paused, t.agenda.seen = false, t.questionsAsked()
		return nil
	case target != nil && !target.Held(): // the app's answer to a call
		at = target.Items[0].Call.Step().Index() + 1
	case target != nil && target.Role == history.Assistant:
		at = target.Index()
	case target != nil:
		at = target.Index() + 1
	case t.interrupts.visible() != nil && !t.interrupts.unanswered():
		at = h.End() // the answers have not gone out
	case at == 0: // with no user message, what came before the last response is the prompt
		for at = h.End(); at > 0 && h.Path[at-1].Role != history.Assistant; {
			at--
		}
		if at--; at < 0 {
			at = h.End()
		}
	}
	next := newResponseStep(nil)
	for at > 0 && !h.Path[at-1].Shows() && h.Path[at-1].Interrupts == nil && !h.Path[at-1].Acted && (isCutShort(h.Path[at-1]) || h.Path[at-1].Fork != nil) {
		at--
	}
	if at < h.End() && h.Path[at].Role == history.Assistant {
		next.Params = h.Path[at].Params
	}
	askAs := ""
	if slices.ContainsFunc(h.Path[at:], func(s *history.Step) bool { return s.Role == history.Assistant && (s.Shows() || !isCutShort(s)) }) {
		askAs = newID() // a server that keeps the thread skips an id that it has answered
	}
	if asker := t.askerBefore(at); asker != nil && (askAs == "" || !t.offers("fork")) {
		t.interrupts.set(asker, owed)
	}
	t.runFrom(at, next, askAs, askAs != "")
	return nil
}

func (t *Thread) editMessage(id string, input *jsonv.Value) *fault.Error {
	h := t.History
	if err := shape.Check(input, &shape.Text, "input"); err != nil {
		return err
	}
	s := h.Message(id)
	switch {
	case s == nil:
		return noSuchMessage(id)
	case s.Role != history.User:
		return fault.Invalid(`only a user message can be edited, and "` + id + `" is not one`)
	case len(input.Text()) == 0 && !slices.ContainsFunc(s.Parts, func(p *history.Part) bool { return p.Type == history.File }):
		return fault.Invalid("the edited message would be empty")
	}
	if s.Status != history.Queued {
		t.stop()
	}
	if s.Status == history.Queued { // no server has seen it; the new key keeps two tabs' edits apart
		edited := s.Edited(input.Text(), s.Items[0].ID)
		edited.Key, edited.Status = newID(), history.Queued
		h.Replace(s.Index(), s.Index()+1, edited)
		t.State.Journal.Inherit([]*history.Step{s}, true)
		t.agenda.paused = false
		return nil
	}
	edited := s.Edited(input.Text(), newID())
	edited.Fields = history.With(edited.Fields, "createdAt", jsonv.NewInt(int(t.Out.Now)))
	if createdAt := s.Fields.Get("createdAt"); createdAt.Kind() > jsonv.Number {
		edited.Fields.Set("createdAt", createdAt)
	}
	t.forkAt(edited)
	t.leavePath(func() { h.Branch(s.Index(), edited, "") })
	t.runFrom(len(h.Path), newResponseStep(nil), "", false)
	return nil
}

// runFrom starts a request for next, in place of the steps from a position on. Those stay as a branch if they showed anything.
// repeats is set if the server has worked on that request before.
func (t *Thread) runFrom(at int, next *history.Step, askAs string, repeats bool) {
	h, thread := t.History, t.serverThread()
	left := slices.Clone(h.Path[at:])
	t.leavePath(func() {
		switch {
		case len(left) == 0:
			h.Insert(next, at)
		case askAs == "" && !slices.ContainsFunc(left, func(s *history.Step) bool { return s.Shows() || s.Interrupts != nil || s.Fork != nil && s != left[0] }):
			h.Replace(at, len(h.Path), next)
			t.State.Journal.Inherit(left, true)
		default:
			h.Branch(at, next, askAs)
		}
	})
	t.rounds = 0
	t.Progress.StartTurn(t.Out)
	// Answers to interrupts have to go to the thread that asked.
	if repeats && !slices.ContainsFunc(t.interrupts.askers, func(s *history.Step) bool { return s.Held() && s.Asking != history.Withdrawn }) {
		t.forkAt(next)
	} else if thread != t.serverThread() {
		next.Thread = thread
	}
	t.start(next, &response{isNews: true, repeats: repeats})
}

// leavePath changes the path of an agent that has been stopped.
func (t *Thread) leavePath(change func()) {
	t.Tools.Leave()
	t.State.Journal.Close(t.State.Root)
	// A response that has passed the conversation's limit is too large to stay as a branch.
	if h, tip := t.History, t.History.Tip(); h.CheckSize(0) != nil && tip != nil && isCutShort(tip) {
		h.Truncate(tip, 0)
	}
	change()
	t.RewindState()
	t.Tools.Sent()
	t.Tools.Loaded(true)
	t.agenda = agenda{paused: true}
}

func (t *Thread) switchBranch(messageID string, index *jsonv.Value) *fault.Error {
	h := t.History
	s := h.Message(messageID)
	if s == nil {
		return noSuchMessage(messageID)
	}
	choices, shown := h.Choices(s)
	i := index.Int(-1)
	if index.Float(-1) != float64(i) || i < 0 || i >= max(1, len(choices)) {
		return fault.Invalid(`the message "` + messageID + `" has branches 0 to ` + strconv.Itoa(max(0, len(choices)-1)) + ", and no " + jsonv.Excerpt(new(jsonv.Writer).Value(index).Bytes))
	}
	if i == shown {
		return nil
	}
	t.stop()
	t.leavePath(func() { h.Choose(choices[i]) })
	t.interrupts.closePassed()
	t.interrupts.asked++
	t.Progress.StartTurn(t.Out)
	t.restAsTip()
	return nil
}
