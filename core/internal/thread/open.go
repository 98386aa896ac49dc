package thread

import (
	"cmp"
	"slices"

	"github.com/agui-wasm/agui-wasm/core/internal/fault"
	"github.com/agui-wasm/agui-wasm/core/internal/history"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
	"github.com/agui-wasm/agui-wasm/core/internal/saved"
)

// This file has the ways in which the app replaces the thread, or its messages.

// importThread replaces the thread. A host that restores an agent adds the memory, progress and agenda that it had.
func (t *Thread) importThread(command *jsonv.Value) *fault.Error {
	thread, err := saved.Read(command.Get("saved"), Parse)
	if err != nil {
		return err
	}
	t.Tools.Memory.Restore(command.Get("memory"))
	t.Tools.Stored = t.Tools.Stored || command.Get("stores").IsTrue()
	t.aside = command.Get("aside").IsTrue()
	t.open(thread, command.Get("progress"))
	t.readAgenda(command.Get("agenda"))
	return nil
}

func (t *Thread) reset(id *jsonv.Value) *fault.Error {
	if id.Kind() > jsonv.Null && id.Kind() != jsonv.String {
		return fault.Invalid("threadId must be a string")
	}
	t.open(saved.Thread{ID: id.Str(), State: jsonv.NewObject()}, nil)
	return nil
}

func (t *Thread) open(thread saved.Thread, progress *jsonv.Value) {
	h := t.History
	t.disconnect()
	t.Tools.Leave()
	if thread.ID == "" {
		thread.ID = newID()
	}
	if thread.ID != t.id {
		t.setID(thread.ID)
		t.Tools.Enter(thread.ID)
	}
	if thread.Interrupts.Len() > 0 {
		thread.Path = withInterrupts(thread.Path, thread.Interrupts)
	}
	h.Open(thread.Path)
	t.opened = true
	t.OpenState(thread.State)
	t.interrupts.load()
	t.Tools.Sent()
	t.Tools.Loaded(true)
	t.Progress.Reset(progress, t.Out)
	t.agenda, t.rounds = agenda{paused: thread.Status != success || !t.isAsking()}, 0
	t.restAs(cmp.Or(thread.Status, idle), nil)
	switch tip := h.Tip(); {
	case thread.Status == loading:
		t.resting = stopped
	case thread.Status == failed && thread.Error.Kind() == jsonv.Object:
		t.showError(thread.Error.Clone())
		if tip != nil && tip.Status == history.Stopped && thread.Error.GetStr("kind") == "wasm" { // it streamed when the engine failed
			t.markFailed(tip, t.err)
			if !tip.Shows() {
				t.interrupts.reopen(t.interrupts.askers)
			}
		}
	case thread.Status == failed:
		t.resting = stopped
	case thread.Status == "" && thread.Interrupts == nil:
		t.askFromList(thread.Path)
	}
}

// withInterrupts ends a path with the open interrupts of a thread that has no record of who asked them.
func withInterrupts(path []*history.Step, list *jsonv.Value) []*history.Step {
	if len(path) > 0 && jsonv.Equal(path[len(path)-1].Interrupts, list) {
		path[len(path)-1].Asking = open
		return path
	}
	asker, end := history.NewStep(history.Assistant, history.Done), len(path)
	for end > 0 && path[end-1].Status == history.Queued {
		end--
	}
	asker.Interrupts, asker.Asking = list, open
	return slices.Insert(path, end, asker)
}

// askFromList opens the unanswered interrupts that a stored list of messages ends with.
func (t *Thread) askFromList(given []*history.Step) {
	tip := t.History.Tip()
	if tip != nil && tip.Asking == "" && tip.Fields.Get("createdAt") != nil && slices.Contains(given, tip) &&
		slices.ContainsFunc(tip.Interrupts.Members(), func(member jsonv.Member) bool { return awaitsAnswer(member.Value) }) {
		t.interrupts.set(tip, open)
	}
}

// setMessages replaces the path. "unseen" lists the messages that the app cannot have meant to remove.
func (t *Thread) setMessages(command *jsonv.Value) *fault.Error {
	h := t.History
	if h.TakeInfo(command.Get("messages"), command.Get("kept")) {
		return nil
	}
	list, err := h.Unfold(command.Get("messages"), command.Get("kept"))
	if err != nil {
		return err
	}
	if t.Tools.TakeAnswers(list, command.Get("listener").Int(0)) {
		t.Tools.SendFollows = true
		return nil
	}
	given, err := h.ReadList(list)
	if err != nil {
		return err
	}
	revise := func() history.Revision { return h.Revise(slices.Clone(given), command.Get("unseen")) }
	revision := revise()
	dropsQuestion := h.Question() != nil && !revision.Keeps(h.Question())
	if t.status == loading && (dropsQuestion || len(given) == 0 && len(h.Path) > 1 || h.Live != nil && h.Live.Shows() && !revision.Keeps(h.Live)) {
		t.stop()
		revision = revise()
	}
	t.Tools.Leave()
	if slices.ContainsFunc(h.Path, func(s *history.Step) bool { return !revision.Keeps(s) }) {
		t.State.Journal.Close(t.State.Root)
	}
	given = slices.DeleteFunc(given, (*history.Step).Held)
	waited := h.End() < len(h.Path)
	gone := h.Load(revision)
	t.State.Journal.Inherit(gone, false)
	t.interrupts.withdrawRemoved()
	if t.offers("fork") && t.response == nil && slices.ContainsFunc(gone, func(s *history.Step) bool { return s.Role == history.User && s.Status != history.Queued || wasTaken(s) }) {
		fresh := history.NewStep(history.Assistant, history.Done)
		t.forkAt(fresh)
		h.Insert(fresh, h.End())
	}
	t.agenda.paused = t.agenda.paused || !waited // input from a stored list waits for retry
	t.Tools.Loaded(t.response == nil)
	t.askFromList(given)
	return nil
}

func (t *Thread) updateMessage(id string, fields *jsonv.Value) *fault.Error {
	s := t.History.Message(id)
	switch {
	case s == nil:
		return noSuchMessage(id)
	case fields.Kind() != jsonv.Object || fields.Len() > 1 || fields.Len() == 1 && fields.Get("extraInfo") == nil:
		return fault.Invalid("it takes { extraInfo }. Change anything else with setMessages")
	case fields.Len() == 1:
		t.History.SetStepField(s, "extraInfo", fields.Get("extraInfo").Clone())
	}
	return nil
}

// save tells the host of what it must keep, besides the state, to export the thread or to open it again.
func (t *Thread) save() {
	var w *jsonv.Writer
	effect := func() *jsonv.Writer {
		if w == nil {
			w = t.Out.Do("save", 0).Flag("opened", t.opened).Key("steps").Open('[')
		}
		return w
	}
	t.History.TakeUnsaved(func(s *history.Step, gone bool) {
		if needed := !gone && (t.Tools.Stored || saved.NeedsRecord(s)); needed {
			saved.WriteRecord(effect(), s)
			s.Recorded = true
		} else if s.Recorded && !t.opened {
			effect().Str(s.Key)
			s.Recorded = false
		}
	})
	if state := &t.State; state.Integers.Untold || state.PredictionsStale || t.opened || t.Tools.Memory.Unsaved != nil || w != nil {
		if effect().Close(']'); state.Integers.Untold {
			state.Integers.Tell(w, state.Root, state.Size)
		}
		if state.PredictionsStale {
			state.WritePredicted(w.Key("predicted"))
		}
		if path := t.History.Path; t.Tools.Stored && len(path) > 0 {
			w.StrField("head", path[len(path)-1].Key)
		}
		w.Field("memory", t.Tools.Memory.Unsaved).Close('}')
		t.opened, t.Tools.Memory.Unsaved = false, nil
	}
}
