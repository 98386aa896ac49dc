package reduce

import (
	"github.com/agui-wasm/agui-wasm/core/internal/effect"
	"github.com/agui-wasm/agui-wasm/core/internal/fault"
	"github.com/agui-wasm/agui-wasm/core/internal/history"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
	"github.com/agui-wasm/agui-wasm/core/internal/partial"
	"github.com/agui-wasm/agui-wasm/core/internal/protocol"
	"github.com/agui-wasm/agui-wasm/core/internal/tools"
)

// callStream is a tool call that the response is making.
type callStream struct {
	id, name, parent, owner string

	part   *history.Part
	parser partial.Parser
	joiner jsonv.Joiner
	// ended is set at its end event. It is finished only once its arguments are
	// whole, or nothing more can come, as some servers send the end too early.
	ended, finished bool
	ending          protocol.Ending
	queued          bool

	// original is a call that this one may only repeat. Until that is clear, its text is held back.
	original *history.Part
	// restarting is set when it was opened again, so that its text may go on or start over.
	restarting bool
	heldBack   []byte
	metadata   *jsonv.Value
}

func (r *Reducer) startCall(e *protocol.Event) {
	s := &callStream{id: e.ID, name: e.Str("toolCallName"), parent: e.Str("parentMessageId"), owner: e.Item.Owner}
	if previous, _ := e.Item.State.(*callStream); previous != nil && previous.continues(s) {
		previous.ended = false
		if previous.part != nil && previous.parser.State != partial.Empty {
			previous.restarting = true
		}
		r.mergeCallMetadata(previous, e)
		return
	}
	e.Item.State = s
	if known := r.History.NewestCall(s.id); known != nil && r.mayRepeat(s, known) {
		s.original = known
	} else {
		r.addCall(s)
	}
	r.mergeCallMetadata(s, e)
}

// continues reports whether next reopens s, whose arguments are unfinished.
func (s *callStream) continues(next *callStream) bool {
	return !s.finished && s.name == next.name && (next.parent == "" || next.parent == s.parent || s.parser.State == partial.Empty)
}

func (r *Reducer) mayRepeat(s *callStream, known *history.Part) bool {
	// Within one response, another parent makes it another call.
	sameParent := s.parent == "" || r.find(history.Assistant, s.parent) == known.Item || !r.madeNow(known)
	usable := known.Answer != nil || known.Whole()
	return known.Name == s.name && sameParent && usable && r.History.InTurn(known.Step())
}

// madeNow reports whether a call is this response's.
func (r *Reducer) madeNow(call *history.Part) bool {
	return call.Recent || call.Step().Response == r.History.Live.Response
}

func (r *Reducer) addCall(s *callStream) {
	h := r.History
	r.workOn()
	r.calls = append(r.calls, s)
	if h.NewestCall(s.id) != nil {
		r.Warn(`the tool call id "` + s.id + `" is used again, for a new call`)
	}
	parent := s.parent
	if known := h.Item(parent); parent == "" || known != nil && known.Role != history.Assistant && known.Role != history.Reasoning {
		parent = s.id
	}
	// Calls that share an id go in different messages, as providers demand, and in their order.
	if it, twin := r.find(history.Assistant, parent), h.NewestCall(s.id); it != nil && twin != nil && !it.Follows(twin.Item) {
		parent = h.FreshID(parent)
	}
	it := r.item(history.Assistant, parent, ownerField(s.owner), false)
	if s.owner == "" {
		s.owner = it.Fields.GetStr("subagentRunId")
	}
	part := history.NewPart(history.ToolCall, s.id, history.InputStreaming)
	part.Name, part.Args, part.Fields = s.name, jsonv.NewObject(), ownerField(s.owner)
	s.part = h.AddPart(it, part)
	r.Tools.Began(part)
	r.Progress.Show(ToolCalling, r.Out)
	if r.Out.Wants(effect.ToolCallStart) {
		r.Out.Emit(effect.ToolCallStart, tools.Payload(part))
	}
	r.adoptEarlyResult(part)
}

func (r *Reducer) mergeCallMetadata(s *callStream, e *protocol.Event) {
	switch {
	case e.Metadata == nil:
	case s.part != nil:
		r.History.MergeCallMetadata(s.part, e.Metadata)
	case s.metadata == nil:
		s.metadata = e.Metadata.Clone()
	default:
		s.metadata.Merge(e.Metadata)
	}
}

func (r *Reducer) extendCall(e *protocol.Event) *fault.Error {
	s := e.Item.State.(*callStream)
	if s.finished && !r.takesLateArgs(s) {
		return nil
	}
	r.mergeCallMetadata(s, e)
	text := s.joiner.Next(e.Delta)
	if s.part == nil || s.restarting {
		s.heldBack = append(s.heldBack, text...)
		return r.History.CheckSize(len(s.heldBack))
	}
	if err := r.writeArgs(s, text); err != nil {
		return err
	}
	if s.ended && s.parser.State >= partial.Complete {
		r.finishCall(s)
	}
	return nil
}

// takesLateArgs reopens a call that ended with no arguments, unless the app has acted on that.
func (r *Reducer) takesLateArgs(s *callStream) bool {
	part := s.part
	if part == nil || len(part.Text) > 0 || part.Dispatched || part.Status == history.OutputError {
		return false
	}
	s.finished = false
	r.History.SetStatus(part, history.InputStreaming)
	r.await(s)
	return true
}

func (r *Reducer) await(s *callStream) {
	if !s.queued {
		s.queued, r.waiting = true, append(r.waiting, s)
	}
}

func (r *Reducer) writeArgs(s *callStream, escaped []byte) *fault.Error {
	part := s.part
	if len(escaped) == 0 || !part.Held() || part.Restated {
		return nil
	}
	r.History.Extend(part, escaped)
	if cap(r.scratch) < len(escaped) {
		r.scratch = make([]byte, 2*len(escaped))
	}
	path := part.Path("args")
	s.parser.Write(jsonv.Unescape(escaped, r.scratch), &r.Out.Log, path[:])
	if s.parser.Root != nil {
		part.Args = s.parser.Root
	}
	if s.parser.State == partial.TooDeep {
		return jsonv.TooDeep().In("The arguments of " + s.name + " are refused")
	}
	if r.predicts != nil {
		r.predict(s)
	}
	r.Progress.Show(ToolCalling, r.Out)
	if r.Out.Wants(effect.ToolCallArgs) {
		r.Out.Emit(effect.ToolCallArgs, tools.Payload(part).Set("delta", jsonv.Raw(jsonv.String, escaped)))
	}
	return nil
}

func (r *Reducer) endCall(e *protocol.Event) *fault.Error {
	s := e.Item.State.(*callStream)
	if s.finished {
		return nil
	}
	r.mergeCallMetadata(s, e)
	s.ended, s.ending = true, e.Ending
	if s.part == nil && (e.Ending == protocol.Cut || r.isRepeat(s)) {
		return nil
	}
	if err := r.releaseHeldBack(s); err != nil {
		r.cutCall(s)
		return err
	}
	// No arguments so far need not mean none, if the end is only inferred or the tool requires some.
	none := s.parser.State == partial.Empty && e.Ending == protocol.Stated && !r.Tools.RequiresArgs(s.name)
	whole := s.parser.State >= partial.Complete || s.part.Restated || none
	switch {
	case e.Ending == protocol.Cut:
		r.cutCall(s)
	case whole:
		r.finishCall(s)
	default:
		r.await(s)
	}
	return nil
}

// isRepeat finishes a call whose arguments say nothing other than its original's.
func (r *Reducer) isRepeat(s *callStream) bool {
	original := s.original
	args, err := history.ParseArgs(s.heldBack)
	if !original.Held() || err == nil && len(s.heldBack) > 0 && !jsonv.Equal(args, original.Args) {
		return false
	}
	s.finished = true
	switch {
	case original.Answer == nil && original.Status == history.InputAvailable:
		if !r.Passive && r.Succeeding() {
			r.Tools.AskedAgain(original)
		}
	case original.Answer != nil && !r.madeNow(original) && (!r.Passive || original.Step().Response != ""):
		r.doubt().repeats = append(r.doubt().repeats, s)
	}
	return true
}

// releaseHeldBack applies the text of a call that turns out to be new, or was opened a second time.
func (r *Reducer) releaseHeldBack(s *callStream) *fault.Error {
	text := s.heldBack
	s.heldBack = nil
	if s.part == nil {
		r.addCall(s)
		r.History.Set(s.part, "metadata", s.metadata)
	} else if sofar := s.part.Text; s.restarting && jsonv.HasPrefix(text, sofar) {
		if _, err := history.ParseArgs(append(sofar[:len(sofar):len(sofar)], text...)); err != nil {
			text = text[len(sofar):] // it started over
		}
	}
	s.restarting = false
	return r.writeArgs(s, text)
}

func (r *Reducer) finishCall(s *callStream) {
	part := s.part
	if !r.Succeeding() {
		r.cutCall(s)
		return
	}
	if s.finished = true; !part.Held() {
		return
	}
	problem := ""
	if s.parser.State != partial.Complete || part.Restated {
		if args, err := history.ParseArgs(part.Text); err != nil {
			problem = err.Message
		} else {
			r.History.SetArgs(part, args)
		}
	}
	s.parser = partial.Parser{}
	r.endInput(part)
	if r.Out.Wants(effect.ToolCallEnd) {
		r.Out.Emit(effect.ToolCallEnd, tools.Payload(part).Set("args", part.Args))
	}
	if !r.Passive {
		r.Tools.Ended(part, problem)
	}
}

func (r *Reducer) endInput(part *history.Part) {
	r.History.SetStatus(part, history.InputAvailable)
	r.History.ShowAnswer(part)
}

func (r *Reducer) cutCall(s *callStream) {
	s.finished = true
	if s.part.Answer != nil && !s.part.Answer.ByApp() {
		r.endInput(s.part)
		return
	}
	r.History.Set(s.part, "incomplete", jsonv.True())
	r.History.Fail(s.part, history.Unfinished)
}

// SettleCalls finishes the calls that still wait for arguments, once no more can come.
func (r *Reducer) SettleCalls(succeeded bool) { r.settle(succeeded, false) }

// settle can spare the calls whose end was forgotten, as it may yet come after RUN_FINISHED.
func (r *Reducer) settle(succeeded, spareForgotten bool) {
	waiting := r.waiting
	r.waiting = nil
	for _, s := range waiting {
		switch s.queued = false; {
		case s.finished:
		case spareForgotten && s.ending == protocol.Forgotten:
			r.await(s)
		case succeeded:
			r.finishCall(s)
		default:
			r.cutCall(s)
		}
	}
}
