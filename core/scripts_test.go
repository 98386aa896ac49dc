package core_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/agui-wasm/agui-wasm/core/internal/talk"
	"github.com/agui-wasm/agui-wasm/internal/fixture"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A script ends with its right result: the messages that show once the agent is at rest, and those of the next request.
//
//	{"shown":["user: hi","assistant: f#x=1"],"sent":["user: hi","assistant: f#x","tool: #x 1"]}
//
// The lines are those of talk.Outline.
func TestScriptsThatOnceBrokeAnInvariant(t *testing.T) {
	for name, text := range fixture.Files(t, "core/testdata/scripts/*.jsonl") {
		t.Run(name, func(t *testing.T) {
			lines := script(strings.Split(strings.TrimSpace(string(text)), "\n"))
			lines, last := lines[:len(lines)-1], lines[len(lines)-1]
			var want struct{ Shown, Sent []string }
			require.NoError(t, json.Unmarshal([]byte(last), &want))
			require.NotEmpty(t, want.Shown, `the last line must state the right result, as {"shown":[…],"sent":[…]}`)
			require.NoError(t, checkScript(lines))

			p := newPlayer(whole).play(lines).settle()
			assert.Equal(t, want.Shown, talk.Outline(p.messages("state")), "shown")
			require.NoError(t, p.play(script{`{"do":"send","input":"next"}`}).settle().err)
			assert.Equal(t, append(want.Sent, "user: next"), talk.Outline(p.messages("request")), "sent")
		})
	}
}
