package jsonv_test

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/agui-wasm/agui-wasm/core/internal/fault"
	"github.com/agui-wasm/agui-wasm/core/internal/jsontest"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
	"github.com/agui-wasm/agui-wasm/internal/fixture"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// plain reads all of a value through its accessors.
func plain(v *jsonv.Value) any {
	switch v.Kind() {
	case jsonv.Bool:
		return v.IsTrue()
	case jsonv.Number:
		return json.Number(v.Text())
	case jsonv.String:
		return v.Str()
	case jsonv.Array:
		items := []any{}
		for _, member := range v.Members() {
			items = append(items, plain(member.Value))
		}
		return items
	case jsonv.Object:
		members := map[string]any{}
		for _, member := range v.Members() {
			members[member.Key] = plain(v.Get(member.Key))
		}
		return members
	default:
		return nil
	}
}

func depthOf(valid []byte) (deepest int) {
	decoder, depth := json.NewDecoder(bytes.NewReader(valid)), 0
	decoder.UseNumber()
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		switch token {
		case json.Delim('['), json.Delim('{'):
			depth++
		case json.Delim(']'), json.Delim('}'):
			depth--
		}
		deepest = max(deepest, depth)
	}
	return deepest
}

func agreeWithEncodingJSON(t *testing.T, text []byte) {
	agree(t, jsonv.Parser{Depth: jsonv.MaxDepth}, text)
	agree(t, jsonv.Parser{Depth: jsonv.MaxDepth, WillRead: func(key string) bool { return len(key) < 4 }}, text)
}

func agree(t *testing.T, parser jsonv.Parser, text []byte) {
	original := string(text)
	value, err := parser.Parse(text)
	if !json.Valid(text) || depthOf(text) > jsonv.MaxDepth {
		require.NotNil(t, err)
		return
	}
	require.Nil(t, err)
	// A run of broken bytes becomes one U+FFFD, where encoding/json gives one for each byte.
	want := fixture.Decode(t, bytes.ToValidUTF8(text, []byte("\uFFFD")))
	unread := value.Clone()
	require.Equal(t, want, fixture.Decode(t, value.Encode()), "written before it is read")
	require.Equal(t, want, plain(value))
	require.Equal(t, want, fixture.Decode(t, value.Encode()), "written after it is read")
	require.True(t, jsonv.Equal(value, unread))
	require.Equal(t, original, string(text), "the input is left as it was")
}

func FuzzParse(f *testing.F) {
	for _, texts := range []map[string]string{fixture.ValidJSON, fixture.BrokenJSON} {
		for _, text := range texts {
			f.Add([]byte(text))
		}
	}
	f.Add([]byte(fixture.Nested(513)))
	f.Add([]byte("{\"\xff\xfe\":\"a\xe4\xbd\"}"))
	f.Fuzz(agreeWithEncodingJSON)
}

func TestJSONTestSuite(t *testing.T) {
	for name, text := range fixture.PublicData(t, "json", "y_*.json") {
		t.Run(name, func(t *testing.T) {
			jsontest.Parse(t, string(text))
			agreeWithEncodingJSON(t, text)
		})
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	for text, want := range map[string]*fault.Error{
		`{"a":[1,,2]}`:      fault.Invalid("the JSON is broken at byte 8"),
		`{"a":"b`:           fault.Invalid("the JSON ends early"),
		fixture.Nested(513): jsonv.TooDeep(),
	} {
		_, err := jsonv.Parse([]byte(text))
		assert.Equal(t, want, err)
	}
}

func TestLoneSurrogatesAreNotPassedOn(t *testing.T) {
	value := jsontest.Parse(t, `["\ud83d","\ude00\ud83d\ude00","\\ud83d"]`)
	assert.Equal(t, `["\ufffd","\ufffd\ud83d\ude00","\\ud83d"]`, string(value.Encode()))
}
