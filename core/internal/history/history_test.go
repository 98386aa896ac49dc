package history_test

import (
	"testing"

	"github.com/agui-wasm/agui-wasm/core/internal/change"
	"github.com/agui-wasm/agui-wasm/core/internal/history"
	"github.com/agui-wasm/agui-wasm/core/internal/jsontest"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func load(t *testing.T, messages string) *history.History {
	log := new(change.Log)
	log.Begin(nil)
	h := history.New(log)
	list, err := h.Read(jsontest.Parse(t, messages))
	require.Nil(t, err)
	h.Settle(list)
	h.Open(list)
	return h
}

func stored(h *history.History) string { return string(h.Write(new(jsonv.Writer)).Bytes) }

func wires(h *history.History) string { return string(h.WriteWires(new(jsonv.Writer)).Bytes) }

const (
	question = `{"id":"u","role":"user","content":"Why?"}`
	asking   = `{"id":"a","role":"assistant","toolCalls":[{"id":"c","type":"function","function":{"name":"f","arguments":"{ \"n\": 1 }"}}]}`
	picture  = `{"type":"image","source":{"type":"data","value":"AAAA","mimeType":"image/png"},"metadata":{"alt":"cat"}}`
)

func TestWireMessagesSurviveBeingStored(t *testing.T) {
	for name, test := range map[string]struct {
		wires    string
		messages int
	}{
		"every role that a person writes": {`{"id":"s","role":"system","content":"Be brief"},
			{"id":"d","role":"developer","content":"Really","name":"ops"},` + question, 3},
		"a list of one text":      {`{"id":"u","role":"user","content":[{"type":"text","text":"Hi","id":"t"}]}`, 1},
		"text around a file":      {`{"id":"u","role":"user","content":[{"type":"text","text":"a"},` + picture + `,{"type":"text","text":"b"}]}`, 1},
		"an empty user message":   {`{"id":"u","role":"user","content":""}`, 1},
		"two answers in a row":    {`{"id":"a","role":"assistant","content":"One"},{"id":"b","role":"assistant","content":"Two"}`, 2},
		"an empty list of calls":  {`{"id":"a","role":"assistant","content":"One","toolCalls":[]}`, 1},
		"a call with no answer":   {asking + "," + question, 2},
		"an answer with no call":  {`{"id":"r","role":"tool","toolCallId":"gone","content":"1"},` + question, 2},
		"a result that is a file": {asking + `,{"id":"r","role":"tool","toolCallId":"c","content":[` + picture + `]}`, 1},
		"a failed result":         {asking + `,{"id":"r","role":"tool","toolCallId":"c","content":"","error":"No"}`, 1},
		"a signature with no text": {question + `,{"id":"t","role":"reasoning","content":"","encryptedValue":"e"},
			{"id":"a","role":"assistant","content":"So"}`, 2},
		"broken arguments beside empty content": {`{"id":"a","role":"assistant","content":"","toolCalls":[
			{"id":"c","type":"function","function":{"name":"f","arguments":"{\"n\":"},"encryptedValue":"e","metadata":{"k":1}}]}`, 1},
		"one response of many steps": {question + `,{"id":"t","role":"reasoning","content":"Hm","encryptedValue":"e","encryptedValueType":"x"},` +
			asking + `,{"id":"r","role":"tool","toolCallId":"c","content":"{\"ok\": true}","metadata":{"ms":3}},
			{"id":"p","role":"activity","activityType":"plan","content":{"done":1},"subagentRunId":"sub"},
			{"id":"b","role":"assistant","content":"Because","name":"bot","metadata":{"model":"m"}}`, 2},
	} {
		t.Run(name, func(t *testing.T) {
			original := "[" + test.wires + "]"
			h := load(t, original)
			assert.Len(t, h.Path, test.messages)
			assert.JSONEq(t, original, wires(h))

			restored := load(t, stored(h))
			assert.JSONEq(t, stored(h), stored(restored))
			assert.JSONEq(t, original, wires(restored))
		})
	}
}

func TestTheAppsOwnFieldsAreStoredButNotSent(t *testing.T) {
	h := load(t, stored(load(t, `[{"id":"u","role":"user","content":"Why?","extraInfo":{"liked":true},"createdAt":5}]`)))
	message := jsontest.Parse(t, stored(h)).At(0)
	assert.True(t, message.Get("extraInfo").Get("liked").IsTrue())
	assert.Equal(t, 5, message.Get("createdAt").Int(0))
	assert.JSONEq(t, "["+question+"]", wires(h))
}

func TestMissingAndRepeatedIDsBecomeUnique(t *testing.T) {
	h := load(t, `[`+question+`,`+question+`,{"role":"user","content":"a"},{"role":"user","content":"b"}]`)
	ids := map[string]bool{}
	for _, message := range h.Path {
		ids[message.ID] = true
	}
	assert.Len(t, ids, 4)
	assert.NotContains(t, ids, "")
	assert.Equal(t, "u", h.Path[0].ID)
}
