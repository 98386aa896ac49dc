package rounded_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/agui-wasm/agui-wasm/core/internal/change"
	"github.com/agui-wasm/agui-wasm/core/internal/jsontest"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
	"github.com/agui-wasm/agui-wasm/core/internal/patch"
	"github.com/agui-wasm/agui-wasm/core/internal/rounded"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// roundingHost keeps a document's list of integers, as JavaScript does.
type roundingHost struct {
	patch.Document
	list  [][]string
	bytes int // of all that it has been told
}

func newRoundingHost(t *testing.T, text string) *roundingHost {
	root := jsontest.Parse(t, text)
	return &roundingHost{Document: patch.Document{Root: root, Size: root.Size(), KeepsIntegers: true}}
}

func (h *roundingHost) apply(t *testing.T, operations string) {
	_ = h.Apply(jsontest.Parse(t, operations), new(change.Log), nil) // one that fails must leave no trace either
	h.hear(t)
}

func (h *roundingHost) hear(t *testing.T) {
	if !h.Integers.Untold {
		return
	}
	w := new(jsonv.Writer).Open('{')
	h.Integers.Tell(w, h.Root, h.Size)
	var told struct{ Integers, MoreIntegers [][]string }
	require.NoError(t, json.Unmarshal(w.Close('}').Bytes, &told))
	if h.bytes += len(w.Bytes); told.MoreIntegers == nil {
		h.list = told.Integers
	}
	h.list = append(h.list, told.MoreIntegers...)
}

func (h *roundingHost) reopened(t *testing.T) string {
	var held any
	require.NoError(t, json.Unmarshal(h.Root.Encode(), &held))
	state, _ := json.Marshal(held)
	list, _ := json.Marshal(h.list)
	root := jsontest.Parse(t, string(state))
	rounded.Restore(root, jsontest.Parse(t, string(list)).Members())
	return string(root.Encode())
}

// The ids all round to one number, so only the list can tell them apart.
func TestIntegersSurviveAnyPatches(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		id := func() string { return fmt.Sprint(1<<62 + random.IntN(500)) }
		path := func() string {
			return []string{"/a", "/b"}[random.IntN(2)] + strings.Repeat("/0", random.IntN(2)) + []string{"/0", "/1", "/2", "/-"}[random.IntN(4)]
		}
		operation := func() string {
			value := []string{id(), "7", "[" + id() + "," + id() + "]"}[random.IntN(3)]
			name := []string{"add", "add", "add", "remove", "replace", "move", "copy"}[random.IntN(7)]
			return fmt.Sprintf(`{"op":%q,"path":%q,"from":%q,"value":%s}`, name, path(), path(), value)
		}
		h := newRoundingHost(t, `{"a":[[]],"b":[[]],"room":"`+strings.Repeat("x", int(seed)*10)+`"}`)
		for range 60 {
			h.apply(t, "["+operation()+strings.Repeat(","+operation(), random.IntN(2))+"]")
			require.Equal(t, string(h.Root.Encode()), h.reopened(t), "seed %d", seed)
		}
	}
}

func TestWhatTheHostIsToldOfIntegersFollowsThePatches(t *testing.T) {
	toldOf := func(rows int) int {
		h := newRoundingHost(t, `[]`)
		for i := range rows {
			h.apply(t, fmt.Sprintf(`[{"op":"add","path":"/0","value":{"id":%d}}]`, 1<<62+i))
		}
		return h.bytes
	}
	assert.Less(t, toldOf(2000), 15*toldOf(200))
}

func TestTheListOfIntegersStaysAsSmallAsItsDocument(t *testing.T) {
	h := newRoundingHost(t, `{"time":0}`)
	for i := range 1000 {
		h.apply(t, fmt.Sprintf(`[{"op":"replace","path":"/time","value":%d}]`, 1<<62+i))
	}
	assert.Len(t, h.list, 1)
}
