package journal_test

import (
	"encoding/json"
	"math/rand/v2"
	"testing"

	"github.com/agui-wasm/agui-wasm/core/internal/change"
	"github.com/agui-wasm/agui-wasm/core/internal/history"
	"github.com/agui-wasm/agui-wasm/core/internal/journal"
	"github.com/agui-wasm/agui-wasm/core/internal/jsontest"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func text(v *jsonv.Value) string { return string(new(jsonv.Writer).Value(v).Bytes) }

// recorded returns a history whose answer changed the state from start to byRun, which the app then changed to byApp.
func recorded(t *testing.T, start, byRun, byApp string) *history.History {
	log := new(change.Log)
	log.Begin(nil)
	h := history.New(log)
	steps, err := h.Read(jsontest.Parse(t, `[{"id":"u","role":"user","content":"Q"},{"id":"a","role":"assistant","content":"A"}]`))
	require.Nil(t, err)
	h.Settle(steps)
	h.Open(steps)
	j := journal.Open(h)
	j.Attribute(h.Path[1], jsontest.Parse(t, start))
	j.Attribute(nil, jsontest.Parse(t, byRun))
	j.Close(jsontest.Parse(t, byApp))
	return h
}

func replay(h *history.History) string {
	j := journal.Open(h)
	return text(j.Replay())
}

func TestGoingBackKeepsTheAppsWrites(t *testing.T) {
	for name, test := range map[string]struct{ start, byRun, byApp, want string }{
		"none":                             {`{"a":1}`, `{"b":2}`, `{"b":2}`, `{"a":1}`},
		"another key":                      {`{}`, `{"a":1}`, `{"a":1,"b":2}`, `{"b":2}`},
		"the same key":                     {`{"a":0}`, `{"a":1}`, `{"a":2}`, `{"a":2}`},
		"a null":                           {`{"a":0}`, `{"a":1}`, `{"a":null}`, `{"a":null}`},
		"a removal":                        {`{"a":0,"b":0}`, `{"a":1,"b":0}`, `{"a":1}`, `{"a":0}`},
		"into the run's object":            {`{}`, `{"o":{"a":1}}`, `{"o":{"a":1,"b":2}}`, `{"o":{"b":2}}`},
		"an appended item":                 {`[1]`, `[1,2]`, `[1,2,3]`, `[1,3]`},
		"an item that moves":               {`[{"id":1}]`, `[{"id":0},{"id":1}]`, `[{"id":0},{"id":1,"x":1}]`, `[{"id":1,"x":1}]`},
		"a removed item that moves":        {`[1,2]`, `[0,1,2]`, `[0,2]`, `[2]`},
		"not to the run's item":            {`[{"id":1}]`, `[{"id":0},{"id":1}]`, `[{"id":0,"x":1},{"id":1}]`, `[{"id":1}]`},
		"not to the item that it replaced": {`[{"id":1}]`, `[{"id":2}]`, `[{"id":2,"x":1}]`, `[{"id":1}]`},
		"an item that the run changed":     {`[{"id":1}]`, `[{"id":1,"a":1}]`, `[{"id":1,"a":1,"x":1}]`, `[{"id":1,"x":1}]`},
		"an item that the run changed and moved": {
			`[{"id":1}]`, `[{"id":0},{"id":1,"a":1}]`, `[{"id":0},{"id":1,"a":1,"x":1}]`, `[{"id":1,"x":1}]`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			h := recorded(t, test.start, test.byRun, test.byApp)
			h.Branch(1, history.NewStep(history.Assistant, history.Done), "")
			assert.JSONEq(t, test.want, replay(h))
			choices, _ := h.Choices(h.Path[0])
			h.Choose(choices[0])
			assert.JSONEq(t, test.byApp, replay(h), "on the first branch again")
		})
	}
}

// value has few different leaves and keys, so that two values have much in common.
func value(random *rand.Rand, depth int) any {
	switch kind := random.IntN(3); {
	case depth == 0 || kind == 0 && depth < 3:
		return []any{nil, 0, 1, 0.0001, "", "a", true}[random.IntN(7)]
	case kind == 1:
		object := map[string]any{}
		for range random.IntN(4) {
			object[[]string{"id", "set", "keys", ""}[random.IntN(4)]] = value(random, depth-1)
		}
		return object
	}
	list := make([]any, random.IntN(5))
	for i := range list {
		list[i] = value(random, depth-1)
	}
	return list
}

func TestReplayGivesTheStateThatWasRecorded(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	next := func() string {
		encoded, err := json.Marshal(value(random, 3))
		require.NoError(t, err)
		return string(encoded)
	}
	for range 5000 {
		start, byRun, byApp := next(), next(), next()
		require.JSONEq(t, byApp, replay(recorded(t, start, byRun, byApp)), "%s, then %s, then %s", start, byRun, byApp)
	}
}

func TestKeepWrites(t *testing.T) {
	for name, test := range map[string]struct{ sent, written, snapshot, want string }{
		"no write":                  {`{"a":1}`, `{"a":1}`, `{"b":2}`, `{"b":2}`},
		"an echo":                   {`{"a":1}`, `{"a":2}`, `{"a":1}`, `{"a":2}`},
		"a change beside the write": {`{"o":{"a":1}}`, `{"o":{"a":2}}`, `{"o":{"a":1,"b":1}}`, `{"o":{"a":2,"b":1}}`},
		"a change of that path":     {`{"a":1}`, `{"a":2}`, `{"a":3}`, `{"a":3}`},
		"a removal of that path":    {`{"a":1}`, `{"a":2}`, `{}`, `{}`},
		"the app's new key":         {`{}`, `{"a":1}`, `{"b":1}`, `{"a":1,"b":1}`},
		"the app's removal":         {`{"a":1}`, `{}`, `{"a":1,"b":1}`, `{"b":1}`},
		"an item of a longer list":  {`[{"x":0}]`, `[{"x":1}]`, `[{"x":0},2]`, `[{"x":1},2]`},
		"a list that both add to":   {`[1]`, `[1,2]`, `[1,3]`, `[1,3]`},
		"an item that has moved": {
			`[{"id":1,"x":0}]`, `[{"id":1,"x":1}]`, `[{"id":0,"x":0},{"id":1,"x":0}]`, `[{"id":0,"x":0},{"id":1,"x":1}]`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			got := journal.KeepWrites(jsontest.Parse(t, test.sent), jsontest.Parse(t, test.written), jsontest.Parse(t, test.snapshot))
			assert.JSONEq(t, test.want, text(got))
		})
	}
}
