package reduce

import (
	"slices"

	"github.com/agui-wasm/agui-wasm/core/internal/change"
	"github.com/agui-wasm/agui-wasm/core/internal/effect"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
	"github.com/agui-wasm/agui-wasm/core/internal/shape"
)

// prediction is a call's argument that shows under a key of the state. It is only in the host's copy, so no request has it.
type prediction struct {
	key, argument string
	call          *callStream
	// real is what the state held there when it began. It ends once that has changed.
	real  *jsonv.Value
	ended bool
}

// predict shows the arguments of a call so far, wherever the server has asked for that.
func (r *Reducer) predict(s *callStream) {
	state := &r.State
	for _, member := range r.predicts.Members() {
		key, argument := shape.Spelled(member.Value, "state_key").Str(), shape.Spelled(member.Value, "tool_argument").Str()
		if member.Value.GetStr("tool") != s.name || key == "" || s.part == nil || state.Root.Kind() != jsonv.Object {
			continue
		}
		i := slices.IndexFunc(state.predictions, func(p *prediction) bool { return p.key == key })
		if i < 0 {
			i, state.predictions = len(state.predictions), append(state.predictions, &prediction{key: key})
		}
		p := state.predictions[i]
		if p.call != s {
			*p = prediction{key: key, argument: argument, call: s, real: state.Root.Get(key).Clone()}
			state.PredictionsStale = true
		}
		if r.showPrediction(p) {
			r.Out.Emit(effect.StateChange, nil)
		}
	}
}

func (t *Target) showPrediction(p *prediction) bool {
	part := p.call.part
	if p.ended || !part.Held() || p.argument != "" && part.Args.Get(p.argument) == nil {
		return false
	}
	args := part.Path("args")
	from := change.Path(args[:])
	if p.argument != "" {
		from = append(from, change.Key(p.argument))
	}
	t.Out.Copy(append(statePath(), change.Key(p.key)), from)
	return true
}

// hidePredictions makes the host's copy of the state the real one, which changes are relative to.
func (t *Target) hidePredictions() (hidden bool) {
	for _, p := range t.State.predictions {
		if !p.ended {
			t.Out.Set(append(statePath(), change.Key(p.key)), p.real)
			hidden = true
		}
	}
	return hidden
}

// showPredictions follows a change of the state, and shows those whose keys it has left alone.
func (t *Target) showPredictions() {
	for _, p := range t.State.predictions {
		if root := t.State.Root; !p.ended && (root.Kind() != jsonv.Object || !jsonv.Equal(root.Get(p.key), p.real)) {
			p.ended, t.State.PredictionsStale = true, true
		}
		t.showPrediction(p)
	}
}

func (r *Reducer) endPredictions() {
	if r.hidePredictions() {
		r.State.PredictionsStale = true
		r.Out.Emit(effect.StateChange, nil)
	}
	r.State.predictions = nil
}

// WritePredicted lists what is really under the keys that show a prediction, as [key, value] or [key].
func (s *State) WritePredicted(w *jsonv.Writer) {
	w.Open('[')
	for _, p := range s.predictions {
		if !p.ended {
			if w.Open('[').Str(p.key); p.real != nil {
				w.Value(p.real)
			}
			w.Close(']')
		}
	}
	w.Close(']')
	s.PredictionsStale = false
}
