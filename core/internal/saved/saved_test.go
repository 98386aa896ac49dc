package saved_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/agui-wasm/agui-wasm/core/internal/history"
	"github.com/agui-wasm/agui-wasm/core/internal/jsontest"
	"github.com/agui-wasm/agui-wasm/core/internal/saved"
	"github.com/agui-wasm/agui-wasm/core/internal/thread"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func format2(more string) string {
	return `{"version":2,"threadId":"t","state":{},"messages":[{"id":"u","role":"user","content":"Q","extraInfo":{}},
		{"id":"a","role":"assistant","content":"A","extraInfo":{}}]` + more + `}`
}

func TestReadRefuses(t *testing.T) {
	for text, message := range map[string]string{
		`{"version":3}`:                                                     "newer",
		`{"threadId":"t","messages":[]}`:                                    "no valid version",
		`{"version":2,"messages":[]}`:                                       "threadId",
		`"{\"version\":"`:                                                   "damaged",
		format2(`,"status":"asleep"`):                                       "status",
		format2(`,"steps":[{"id":"a"}]`):                                    "key",
		format2(`,"steps":[{"key":"k","messages":1}]`):                      "step k",
		format2(`,"steps":[{"key":"k","changes":[{"n":-1,"delta":"{}"}]}]`): "a count",
	} {
		_, err := saved.Read(jsontest.Parse(t, text), thread.Parse)
		require.NotNil(t, err, text)
		assert.Contains(t, err.Message, message)
	}
}

func TestReadBuildsTheTree(t *testing.T) {
	aside := func(key, parent string) string {
		return `{"key":"` + key + `","parent":"` + parent + `","aside":true,"messages":[{"id":"` + key + `","role":"assistant","content":"B"}]}`
	}
	for name, test := range map[string]struct {
		text       string
		path, tree int
	}{
		"no records":                         {format2(``), 2, 2},
		"as text with a BOM":                 {`"\ufeff` + strconv.Quote(format2(``))[1:], 2, 2},
		"a branch":                           {format2(`,"steps":[` + aside("b", "u") + `]`), 2, 3},
		"a branch of messages in AG-UI form": {strings.ReplaceAll(format2(`,"steps":[`+aside("b", "u")+`]`), `,"extraInfo":{}`, ""), 2, 3},
		"a step with no message":             {format2(`,"steps":[{"key":"k","parent":"a","status":"failed","messages":[]}]`), 3, 3},
		"a record of a message that the app has removed": {format2(`,"steps":[{"key":"k","id":"gone","parent":"a"}]`), 2, 2},
		"records in a circle":                            {format2(`,"steps":[` + aside("b", "c") + `,` + aside("c", "b") + `]`), 2, 2},
	} {
		t.Run(name, func(t *testing.T) {
			read, err := saved.Read(jsontest.Parse(t, test.text), thread.Parse)
			require.Nil(t, err)
			assert.Len(t, read.Path, test.path)
			steps := 0
			history.Walk(read.Path, func(*history.Step) { steps++ })
			assert.Equal(t, test.tree, steps)
		})
	}
}
