// Package jsontest gives tests JSON as the core holds it, and checks the changes that are logged to it.
package jsontest

import (
	"testing"

	"github.com/agui-wasm/agui-wasm/core/internal/change"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
	"github.com/agui-wasm/agui-wasm/internal/fixture"
	"github.com/agui-wasm/agui-wasm/internal/mirror"
	"github.com/stretchr/testify/require"
)

// Parse returns valid JSON text as the core holds it.
func Parse(t testing.TB, text string) *jsonv.Value {
	t.Helper()
	value, err := jsonv.Parse([]byte(text))
	require.Nil(t, err, text)
	return value
}

// Replica is a log and a host's copy of the one value, at Path, that it records changes to.
type Replica struct {
	Log    change.Log
	mirror mirror.Mirror
}

// NewReplica starts from the JSON text of the value.
func NewReplica(t testing.TB, text []byte) *Replica {
	t.Helper()
	r := &Replica{mirror: mirror.Mirror{Root: map[string]any{"value": fixture.Decode(t, text)}}}
	r.Log.Begin(nil)
	return r
}

// Path returns where the value lies in the state.
func (*Replica) Path() change.Path { return change.Path{change.Key("value")} }

// Sync applies what has been logged, and returns the copy and the reply that changed it.
func (r *Replica) Sync(t testing.TB) (value any, reply string) {
	t.Helper()
	data, repeat := r.Log.Finish()
	var err error
	if repeat {
		err = r.mirror.Repeat(data)
	} else {
		_, err = r.mirror.Apply(data)
	}
	require.NoError(t, err)
	r.Log.Begin(nil)
	return r.mirror.Root["value"], string(data)
}

// Expect requires that the logged changes have turned the copy into want.
func (r *Replica) Expect(t testing.TB, want *jsonv.Value) {
	t.Helper()
	got, reply := r.Sync(t)
	require.Equal(t, fixture.Decode(t, want.Encode()), got, "after %s", reply)
}
