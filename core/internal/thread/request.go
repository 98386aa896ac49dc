package thread

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/agui-wasm/agui-wasm/core/internal/fault"
	"github.com/agui-wasm/agui-wasm/core/internal/history"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
	"github.com/agui-wasm/agui-wasm/core/internal/link"
	"github.com/agui-wasm/agui-wasm/core/internal/protocol"
	"github.com/agui-wasm/agui-wasm/core/internal/reduce"
	"github.com/agui-wasm/agui-wasm/core/internal/rounded"
	"github.com/agui-wasm/agui-wasm/core/internal/shape"
)

const defaultMaxToolRounds = 50

func newResponseStep(params *jsonv.Value) *history.Step {
	s := history.NewStep(history.Assistant, history.Streaming)
	s.Key, s.Params = newID(), params
	return s
}

// sendDue starts the request that the table has asked for.
func (t *Thread) sendDue(load cargo) {
	h := t.History
	var input []*history.Step
	if load == withQueue {
		input = slices.Clone(t.nextInput())
	}
	hasInput := len(input) > 0 && input[0].Shows()
	if err := t.countRound(hasInput); err != nil {
		t.agenda, t.Tools.FollowUp = agenda{paused: true}, false
		t.restAs(failed, err)
		return
	}
	t.abandon()
	s, r := newResponseStep(t.agenda.params), new(response)
	if len(input) > 0 && !hasInput { // a run without a message gives way to its response, as two tabs may each send it
		s.Params = layered(t.agenda.params, input[0].Params)
		h.Insert(s, h.End())
		t.remove(input[0])
	} else {
		for _, message := range input {
			r.runID = cmp.Or(takeRunID(message), r.runID)
		}
		h.SetStatuses(input, history.Done)
		r.input, r.isNews = input, hasInput
		h.Insert(s, h.End())
	}
	t.start(s, r)
}

func (t *Thread) countRound(hasInput bool) *fault.Error {
	if hasInput || !t.Tools.Unsent && t.status != loading {
		if t.rounds = 0; hasInput || len(t.interrupts.askers) == 0 {
			t.Progress.StartTurn(t.Out)
		}
		return t.History.CheckSize(0)
	}
	most := t.options.Get("maxToolRounds").Int(defaultMaxToolRounds)
	if t.rounds++; t.rounds <= most {
		return t.History.CheckSize(0)
	}
	t.rounds = 0
	return fault.New(fault.Limit, "The agent asked for tools more than "+strconv.Itoa(most)+" times in a row. If that is intended, raise maxToolRounds.")
}

// start makes the request for an empty step that ends the path.
func (t *Thread) start(s *history.Step, r *response) {
	h, owed := t.History, t.Tools.Owed()
	r.step, r.runID, r.carriesAnswer = s, cmp.Or(takeRunID(s), r.runID, s.Key), t.Tools.Unsent
	r.params, r.isNews, r.owed = layered(t.turnParams(), s.Params), r.isNews || r.carriesAnswer, owed
	t.listen(r)
	s.Response, s.Fields = s.Key, jsonv.NewObject().Set("createdAt", jsonv.NewInt(int(t.Out.Now))).SetStr("runId", r.runID)
	h.Changed(s)
	h.Live, t.response, t.agenda.resume, t.agenda.params, t.Tools.Worked = s, r, false, nil, false
	t.agenda.began, t.agenda.unconnected = r.runID, false
	t.Tools.Sent()
	t.Tools.DeclinePending()
	t.showError(nil)
	t.Progress.Show(reduce.Loading, t.Out)
	props, resume := t.propsAndResume(r)
	r.begin = func() {
		r.begin = nil
		if t.writeRequest(r, props, resume); t.options.Get("prepares").IsTrue() {
			r.preparing = t.Out.NextID()
			t.Out.Do("prepare", r.preparing).Close('}')
			return
		}
		h.Unshape()
		t.openLink()
	}
	if t.cancelled != nil && t.cancelled.followed && !t.isCancelling() {
		t.cancelled = nil
	} else if t.cancelled != nil {
		t.cancelled.followed = true
	}
	if !t.isCancelling() {
		r.begin()
	}
}

// listen gives a response a reducer for its next run.
func (t *Thread) listen(r *response) {
	strict := t.options.Get("strict").IsTrue()
	r.reducer = reduce.Reducer{
		Target: &t.Target, Literal: strict, Gate: t, Passive: t.aside,
		KeepCustom: t.options.Get("keepCustom"), Partial: t.sendsNew(),
	}
	r.reader.Sink, r.reader.Strict = &r.reducer, strict
}

func (t *Thread) openLink() {
	r, request := t.response, t.requestFor("", t.response.runID)
	request.Headers = r.params.Get("headers")
	request.Own, request.Seeded = t.firstOwn()
	r.preparing, r.link = 0, link.Open(t.Out, request)
}

func (t *Thread) writeRequest(r *response, props, resume *jsonv.Value) {
	w, request := &t.Out.Body, t.unseen(r.owed)
	r.owed = append(r.owed, request.Owed...)
	w.Grow(t.History.Size + t.State.Size)
	w.Open('{').StrField("threadId", t.serverThread()).StrField("runId", r.runID).StrField("protocolVersion", protocol.Version)
	t.History.WriteRequest(w.Key("messages"), request)
	t.Tools.WriteTools(w.Key("tools"))
	w.Key("context").Open('[').Members(t.options.Get("context")).Members(r.params.Get("context")).Close(']')
	if state := t.State.Carry(); state.Kind() != jsonv.Null {
		w.Field("state", state)
	}
	w.OptionalStr("parentRunId", cmp.Or(t.interrupts.parentRunID(), t.lineage())).Field("forwardedProps", props).Field("resume", resume).Close('}')
}

// requestAside makes the one request of an agent that the host has opened on a copy of the thread. The app hears only its result.
func (t *Thread) requestAside(command *jsonv.Value) *fault.Error {
	if err := shape.Check(command, sendShape, "params"); err != nil {
		return err
	}
	t.agenda, t.interrupts.askers = agenda{paused: true}, nil
	s := newResponseStep(paramsOf(command))
	s.Key = s.Key[:len(s.Key)-len(sideRun)] + sideRun
	t.History.Insert(s, t.History.End())
	t.start(s, new(response))
	return nil
}

// settleAside gives the host the result of a side request, or says that the server has refused to start it.
func (t *Thread) settleAside(r *response, succeeded bool) {
	if t.aside && succeeded {
		t.Out.Settle(r.reducer.Outcome.Result, "")
	} else if t.aside && r.reducer.Outcome.Error != nil && !r.reader.Started {
		t.Out.Settle(nil, "refused")
	}
}

// leftToServer reports whether the next run will answer the call: one that the server left open to wait for the app, or that an interrupt stands for.
// An interrupt that names no call may stand for any of the server's own that its response left open.
func (t *Thread) leftToServer(call *history.Part) bool {
	h, s := t.History, call.Step()
	if call.Answer != nil {
		return t.interrupts.replacesAnswer(call)
	}
	ownOpen := !call.Dispatched && !call.Acted() && !t.Tools.IsFrontend(call.Name)
	if ownOpen && call.Unsettled() && h.InTurn(s) && !t.aside && t.waitedForApp(call) {
		return true
	}
	for _, asker := range t.interrupts.carried {
		asking := asker
		for asking != nil && !asking.Shows() {
			asking = asking.Parent()
		}
		for _, member := range asker.Interrupts.Members() {
			switch id := member.Value.GetStr("toolCallId"); {
			case !asker.Held() || history.StandsForCall(member.Value):
			case isCancelled(member.Value) && !h.InTurn(call.Step()):
				// The user has moved on, and the server's answer would come after their message.
			case id == call.ID && call == h.NewestCall(id):
				return true
			case id == "" && s == asking && ownOpen:
				return true
			}
		}
	}
	return false
}

// waitedForApp reports whether a call's step ended on a frontend call or an interrupt, and the server's thread has not ended the turn since.
func (t *Thread) waitedForApp(call *history.Part) bool {
	s := call.Step()
	// A server that has given the call a message of its own has finished with it.
	beside := func(p *history.Part) bool {
		return (p.Dispatched || p.Answer.ByApp()) && (p.Item == call.Item || call.Item.ID == call.ID)
	}
	return (s.Interrupts != nil || slices.ContainsFunc(s.Parts, beside)) &&
		!slices.ContainsFunc(t.History.Path[s.Index()+1:], func(later *history.Step) bool {
			return later.Thread != "" || later.Last() != nil && later.Last().Type == history.Text
		})
}

// prepared takes the request as the app has reshaped it, and repairs its messages again.
func (t *Thread) prepared(request *jsonv.Value) *fault.Error {
	messages := request.Get("messages")
	if request.Kind() == jsonv.Object {
		request.Set("messages", jsonv.NewArray())
	}
	if request == nil {
		return fault.Invalid("request is missing")
	}
	if _, err := (&shape.Cleaner{Report: shape.FromApp, KeepUnknown: true}).Clean(request, protocol.Input, "request"); err != nil {
		return err
	}
	reshaped, err := t.History.Reshape(messages, t.response.owed)
	if err != nil {
		return err
	}
	if runID := request.GetStr("runId"); runID != "" && runID != t.response.runID {
		t.response.runID = runID
		t.History.SetStepField(t.History.Live, "runId", jsonv.NewString(runID))
	}
	if request.GetStr("threadId") == "" {
		request.SetStr("threadId", t.serverThread())
	}
	rounded.Restore(request.Get("state"), t.State.Integers.Entries)
	w := t.Out.Body.Open('{').Members(request.SetStr("runId", t.response.runID).Set("messages", nil))
	reshaped.WriteRequest(w.Key("messages"), history.Request{LeftToServer: func(call *history.Part) bool {
		held := t.History.NewestCall(call.ID)
		return held != nil && (held.Answer == nil || call.Answer != nil) && t.leftToServer(held)
	}})
	w.Close('}')
	t.openLink()
	return nil
}
