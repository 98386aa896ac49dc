package reduce

import (
	"github.com/agui-wasm/agui-wasm/core/internal/change"
	"github.com/agui-wasm/agui-wasm/core/internal/effect"
	"github.com/agui-wasm/agui-wasm/core/internal/fault"
	"github.com/agui-wasm/agui-wasm/core/internal/history"
	"github.com/agui-wasm/agui-wasm/core/internal/journal"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
	"github.com/agui-wasm/agui-wasm/core/internal/patch"
	"github.com/agui-wasm/agui-wasm/core/internal/rounded"
)

// State is the state that the app and the server share.
type State struct {
	patch.Document
	Journal journal.Journal
	// Sent is the state that the request under way carried, or nil.
	Sent *jsonv.Value

	// PredictionsStale is set if the host has not been told which keys show a prediction.
	PredictionsStale bool

	predictions []*prediction
	written     patch.Document // Sent with the app's writes since, if there are any
}

// Carry returns the state for a request.
func (s *State) Carry() *jsonv.Value {
	s.Sent, s.written = s.Root.Clone(), patch.Document{}
	return s.Sent
}

// statePath is where the agent's state lies in the snapshot.
func statePath() change.Path { return change.Path{change.Key("agentState")} }

// OpenState starts the state and its journal afresh, once the history has been opened. The state has been checked.
func (t *Target) OpenState(state *jsonv.Value) {
	if t.State.Root.Len()+state.Len() > 0 || !jsonv.Equal(t.State.Root, state) {
		_ = t.replaceState(state)
	}
	t.State.Integers.Forget()
	t.State.Journal = journal.Open(t.History)
}

// WriteState sets the member at keys on behalf of a step's handler or, if that is nil, of the app. A nil value removes it.
func (t *Target) WriteState(writer *history.Step, keys []string, value *jsonv.Value) *fault.Error {
	s := &t.State
	s.Journal.Attribute(writer, s.Root)
	t.hidePredictions()
	defer t.showPredictions()
	value = value.Clone()
	before := s.Integers
	if err := s.Put(keys, value, &t.Out.Log, statePath()); err != nil {
		return err
	}
	if value != nil && s.Integers.Changes > before.Changes { // the host has given back what it has rounded
		rounded.Restore(s.Root, before.Entries)
		s.Integers.Forget()
	}
	if s.Sent != nil {
		if s.written.Root == nil {
			s.written = patch.Document{Root: s.Sent.Clone(), Size: s.Sent.Size()}
		}
		_ = s.written.Put(keys, value.Clone(), new(change.Log), nil) // it fails only where the server has made the path
	}
	return t.announce(nil)
}

// RewindState makes the state that of the path, which has changed since the journal was closed.
func (t *Target) RewindState() {
	if state := t.State.Journal.Replay(); state != nil && !jsonv.Equal(state, t.State.Root) && patch.Check(state) == nil {
		t.Out.Diff(statePath(), t.State.Root, state)
		t.State.Root, t.State.Size = state, state.Size()
		t.State.Integers.Forget()
		_ = t.announce(nil)
	}
}

func (t *Target) takeStateSnapshot(snapshot *jsonv.Value) *fault.Error {
	s := &t.State
	if s.written.Root != nil {
		snapshot = journal.KeepWrites(s.Sent, s.written.Root, snapshot)
	}
	if jsonv.SameText(s.Root, snapshot) {
		return nil
	}
	s.Journal.Attribute(t.History.Live, s.Root)
	return t.replaceState(snapshot)
}

func (t *Target) patchState(operations *jsonv.Value) *fault.Error {
	t.State.Journal.Attribute(t.History.Live, t.State.Root)
	return t.announce(t.State.Apply(operations, &t.Out.Log, statePath()))
}

func (t *Target) replaceState(state *jsonv.Value) *fault.Error {
	if jsonv.SameText(t.State.Root, state) {
		return nil
	}
	return t.announce(t.State.Put(nil, state, &t.Out.Log, statePath()))
}

// announce tells the app of a change, unless it failed with err, which it returns.
func (t *Target) announce(err *fault.Error) *fault.Error {
	if err == nil {
		t.Out.Emit(effect.StateChange, nil)
	}
	return err
}
