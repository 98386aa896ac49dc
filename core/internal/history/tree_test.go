package history_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/agui-wasm/agui-wasm/core/internal/history"
	"github.com/agui-wasm/agui-wasm/core/internal/jsontest"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
	"github.com/agui-wasm/agui-wasm/core/internal/talk"
	"github.com/agui-wasm/agui-wasm/internal/fixture"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestBranches(t *testing.T) {
	h := load(t, `[`+question+`,{"id":"a","role":"assistant","content":"A"},{"id":"v","role":"user","content":"So?"}]`)
	branch := func(at int, id string) {
		steps, err := h.Read(jsontest.Parse(t, `[{"id":"`+id+`","role":"assistant","content":"B"}]`))
		require.Nil(t, err)
		h.Branch(at, steps[0], "")
	}
	choose := func(at, index int) {
		choices, _ := h.Choices(h.Path[at])
		h.Choose(choices[index])
	}
	expect := func(path string, steps int) {
		t.Helper()
		var ids []string
		for _, s := range h.Path {
			if choices, shown := h.Choices(s); len(choices) > 1 {
				ids = append(ids, fmt.Sprintf("%s:%d/%d", s.ID, shown+1, len(choices)))
			} else {
				ids = append(ids, s.ID)
			}
		}
		assert.Equal(t, path, strings.Join(ids, " "))
		history.Walk(h.Path, func(*history.Step) { steps-- })
		assert.Zero(t, steps, "steps that the tree lacks")
	}

	branch(1, "b")
	expect("u b:2/2", 4)
	assert.Nil(t, h.Message("v"), "a message of another branch")
	choose(1, 0)
	expect("u a:1/2 v", 4)
	branch(2, "w")
	branch(1, "c")
	expect("u c:3/3", 6)
	choose(1, 0)
	expect("u a:1/3 w:2/2", 6)
}

func TestPairingResultsWithCalls(t *testing.T) {
	call := func(id string) string { return strings.Replace(asking, `"a"`, `"`+id+`"`, 1) }
	result := func(text string) string {
		return `{"id":"` + text + `","role":"tool","toolCallId":"c","content":"` + text + `"}`
	}
	for want, messages := range map[string][]string{
		"assistant: f#c=1":                                 {call("a"), result("1")},
		"assistant: f#c=1 | tool: #c 1 | user: Why?":       {call("a"), question, result("1")},
		"assistant: f#c=1 | user: Why? | assistant: f#c=2": {call("a"), result("1"), question, call("b"), result("2")},
		"assistant: f#c | user: Why? | assistant: f#c=2":   {call("a"), question, call("b"), result("2")},
		"tool: #c 1 | user: Why? | assistant: f#c=2":       {result("1"), question, call("b"), result("2")},
	} {
		t.Run(want, func(t *testing.T) {
			h := load(t, "["+strings.Join(messages, ",")+"]")
			for _, h := range []*history.History{h, load(t, stored(h))} {
				assert.Equal(t, want, strings.Join(talk.Outline(fixture.Decode(t, h.Write(new(jsonv.Writer)).Bytes)), " | "))
			}
		})
	}
}
