package thread

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/agui-wasm/agui-wasm/core/internal/fault"
	"github.com/agui-wasm/agui-wasm/core/internal/history"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
	"github.com/agui-wasm/agui-wasm/core/internal/protocol"
	"github.com/agui-wasm/agui-wasm/core/internal/reduce"
)

// This file sorts the runs of a response. One is ours; any other is the thread's past, which we either hold or add.

type mode uint8

const (
	own        mode = iota
	catchingUp      // ours, from its start, although we hold some of it
	past            // one that we lack. No handler or listener hears of it
	skipped         // one that we hold
	between         // none has begun
)

// replay is what a response has brought besides our run.
type replay struct {
	mode  mode
	runID string
	// known has the steps of the tree by the ids of their runs and of their user messages. It is nil until a past run comes.
	known map[string]*history.Step
	// added is the first of the steps that past runs have put at the end of the path, and last is the latest step that a run has ended in.
	added, last *history.Step
	// earlier is set while the runs are those of a turn before the last.
	earlier, hadMessages, reachedOurs bool
}

// Pass implements reduce.Gate.
func (t *Thread) Pass(e *protocol.Event) (bool, *fault.Error) {
	r := t.response
	if r.clears || r.replay.mode == between && (e.Type == protocol.Custom || e.Type == protocol.Raw) {
		return false, nil
	}
	if e.Type == protocol.RunStarted {
		if err := t.sortRun(r, e); err != nil {
			return false, err
		}
	} else if r.replay.mode == between && e.Type == protocol.RunError {
		return false, reduce.FailureOf(e)
	} else if r.replay.mode == between { // a server that does not announce its run
		if err := t.sortRun(r, &protocol.Event{}); err != nil {
			return false, err
		}
	}
	if r.replay.mode == catchingUp {
		return false, t.catchUp(r, e)
	}
	return r.replay.mode != skipped, nil
}

func (t *Thread) sortRun(r *response, e *protocol.Event) *fault.Error {
	p := &r.replay
	ours := t.isOurs(r, e)
	if p.mode != between && (ours && p.mode <= catchingUp || !ours && e.ID == p.runID && e.Get("input") == nil) {
		return nil // one run in several steps
	}
	if p.known == nil {
		t.index(p)
	}
	var err *fault.Error
	if e.Type == protocol.RunStarted {
		err = r.reader.Close(true)
		r.reader.Forget()
	}
	if p.mode == catchingUp && err == nil {
		err = t.takeUp(r)
	}
	if err != nil {
		return err
	}
	if t.endRun(r); r.joins == nil && !p.reachedOurs {
		t.History.Live = nil
	}
	t.listen(r)
	p.runID = e.ID
	if !ours {
		return t.enterPast(r, e)
	}
	p.reachedOurs = true
	if t.placeBefore(r, r.step); r.joins != nil {
		p.mode, r.reducer.Gated = catchingUp, true
	} else {
		p.mode, t.History.Live = own, r.step
	}
	return nil
}

// isOurs takes a run for the one that we asked for unless something speaks against it, as many servers give it an id of their own.
func (t *Thread) isOurs(r *response, e *protocol.Event) bool {
	p, input := &r.replay, e.Get("input")
	switch {
	case !r.step.Held() || p.reachedOurs && p.mode > catchingUp:
		return false
	case e.ID == r.runID || input.GetStr("runId") == r.runID:
		r.reducer.Passive = r.reducer.Passive && (r.joins != nil || t.aside)
		return true
	case p.known[e.ID] != nil || !r.delivered && comesLater(r.link.Ahead(), r.runID):
		return false
	case input.GetStr("runId") == "":
		return true
	}
	// It echoes a request under another id. If that ends as ours did, it is ours or an earlier one like it.
	messages := input.Get("messages").Members()
	if r.joins != nil || p.known != nil || len(messages) == 0 {
		return false
	}
	last, asked := messages[len(messages)-1].Value, r.step.ShownBefore()
	exact := asked != nil && t.History.StepOf(last.GetStr("id")) == asked
	r.reducer.Passive = r.reducer.Passive || !exact || !r.isNews
	return exact || asked != nil && last.GetStr("role") == asked.Role && jsonv.Equal(last.Get("content"), jsonv.Raw(jsonv.String, asked.Items[0].Text()))
}

// comesLater reports whether some bytes of a stream hold the start of a run.
func comesLater(stream []byte, runID string) bool {
	for more := true; more; {
		var line []byte
		_, stream, more = bytes.Cut(stream, []byte(`"RUN_STARTED"`))
		line, _, _ = bytes.Cut(stream, []byte("\n"))
		_, id, _ := bytes.Cut(line, []byte(`"runId":`))
		if jsonv.HasPrefix(id[jsonv.SkipSpace(id, 0):], []byte(`"`+runID+`"`)) {
			return true
		}
	}
	return false
}

func (t *Thread) index(p *replay) {
	p.known = map[string]*history.Step{}
	history.Walk(t.History.Path, func(s *history.Step) {
		p.known[s.Fields.GetStr("runId")], p.known[s.AskedAs] = s, s
		if p.hadMessages = p.hadMessages || wasTaken(s); s.Role == history.User && s.Shows() {
			p.known[s.Items[0].ID], p.hadMessages = s, p.hadMessages || s.Status != history.Queued
		}
	})
	delete(p.known, "")
}

// sideRun ends the id of a side request's run, so that no replay takes it for history.
const sideRun = "-000000000000"

func (t *Thread) enterPast(r *response, e *protocol.Event) *fault.Error {
	h, p, input := t.History, &r.replay, e.Get("input")
	messages, held := input.Get("messages").Members(), p.known[e.ID]
	var asked *history.Step
	if held == nil && len(messages) > 0 {
		id := messages[len(messages)-1].Value.GetStr("id")
		asked = cmp.Or(h.StepOf(id), p.known[id])
	}
	if s := cmp.Or(held, asked); s == nil {
		p.earlier = p.earlier && len(messages) == 0
	} else if !p.isAdded(s) {
		t.placeBefore(r, s)
		p.earlier = !s.Held() || s.Index()+1 < h.TurnStart()
	}
	if held != nil || p.earlier || strings.HasSuffix(e.ID, sideRun) {
		p.mode, r.reducer.Gated = skipped, true
		return nil
	}
	p.mode, r.reducer.Passive, r.reducer.OnlyAdd = past, true, p.hadMessages
	t.Out.Mute(true)
	t.interrupts.answer(input.Get("resume"))
	live := history.NewStep(history.Assistant, history.Streaming)
	live.Key, live.Joined, live.Fields = e.ID, true, jsonv.NewObject().SetStr("runId", e.ID).Set("createdAt", e.Get("timestamp")).Copy()
	at := t.placeOf(r, cmp.Or(input.GetStr("parentRunId"), e.Str("parentRunId")), asked == nil && len(messages) > 0)
	if at < h.End() {
		t.branchQuietly(func() { h.Branch(at, history.NewStep(history.Assistant, history.Done), "") })
		p.added = nil
	}
	start := h.End()
	steps, err := h.ReadNew(messages)
	if err != nil {
		return err
	}
	if t.appendSteps(append(steps, live)); len(steps) > 0 {
		t.Progress.StartTurn(t.Out)
	}
	live.Response, h.Live, p.added, p.known[e.ID] = live.Key, live, cmp.Or(p.added, h.Path[start]), live
	return nil
}

func (p *replay) isAdded(s *history.Step) bool { return p.added.Held() && s.Index() >= p.added.Index() }

// placeOf returns where a past run goes that names the run before it. That is the end of the path, unless it is a branch.
func (t *Thread) placeOf(r *response, parentID string, hasInput bool) int {
	h, parent := t.History, r.replay.known[parentID]
	if r.joins == nil || parent == nil && parentID != t.id || !hasInput && !r.replay.added.Held() {
		return h.End()
	}
	at := h.Start()
	if parent != nil && h.Holds(parent) {
		if !parent.Held() {
			t.branchQuietly(func() { h.Reveal(parent) })
			r.replay.added = nil
		}
		at = parent.Index() + 1
	}
	for at < h.End() && (!hasInput && h.Path[at].Role != history.Assistant || !h.Path[at].Shows() && h.Path[at].Fork == nil) {
		at++
	}
	return at
}

// branchQuietly changes the path below the queue, and leaves the agenda as it is.
func (t *Thread) branchQuietly(change func()) {
	agenda, queue := t.agenda, t.takeQueue()
	t.leavePath(change)
	t.agenda = agenda
	t.restoreQueue(queue)
}

// placeBefore moves what past runs have added in front of the turn of a step that we held, as that has come after them.
func (t *Thread) placeBefore(r *response, s *history.Step) {
	h, added := t.History, r.replay.added
	if !added.Held() || !s.Held() || s.Index() >= added.Index() {
		return
	}
	to := s.Index()
	if s.Role != history.User {
		to = t.responseStart(to)
	}
	for to > h.Start() && h.Path[to-1].Role == history.User {
		to--
	}
	if r.replay.added, r.replay.last = nil, nil; r.joins != nil { // the state that we hold is the later one
		t.State.Journal.Close(t.State.Root)
		for _, older := range h.Path[added.Index():h.End()] {
			t.State.Journal.TakeBack(older)
		}
		t.RewindState()
	}
	h.MoveBack(added.Index(), to)
	t.interrupts.closePassed()
}

// endRun closes the live step of a run that another follows.
func (t *Thread) endRun(r *response) {
	h, live, outcome := t.History, t.History.Live, r.reducer.Outcome
	if t.Out.Mute(false); live == nil || live == r.step && r.joins == nil && !r.replay.reachedOurs && !r.delivered {
		return
	}
	r.reducer.EndResponse(r.reducer.Succeeding())
	t.Tools.EndResponse(false)
	status := history.Done
	if outcome.Error != nil {
		status = history.Failed
		t.markFailed(live, describe(outcome.Error))
	} else if outcome.Cancelled {
		status = history.Stopped
	}
	if h.EndResponse(status); status != history.Done {
		t.Tools.EndBackendCalls(history.CallStopped)
	}
	t.interrupts.closePassed()
	t.Tools.DeclinePending()
	r.asker, r.replay.last, r.replay.reachedOurs = nil, live, r.replay.reachedOurs || live == r.step
}

// lacksOurRun gives a response that has ended in a past run a live step to end in, and reports whether it leaves news unanswered.
func (t *Thread) lacksOurRun(r *response) bool {
	if r.joins != nil || r.replay.mode == own {
		return false
	}
	h, reached := t.History, r.replay.reachedOurs
	unanswered := r.isNews && !reached
	if unanswered || h.Live == nil {
		t.endRun(r)
		t.listen(r)
	}
	if unanswered {
		t.placeBefore(r, r.step)
	}
	if !reached && r.step == h.Tip() {
		h.Live = r.step
	} else if !reached {
		h.SetStepStatus(r.step, history.Done)
	}
	if h.Live == nil {
		h.Live = newResponseStep(r.step.Params)
		h.Live.Response = h.Live.Key
		h.Insert(h.Live, h.End())
	}
	r.step = h.Live
	return unanswered
}
