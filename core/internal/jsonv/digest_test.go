package jsonv_test

import (
	"testing"

	"github.com/agui-wasm/agui-wasm/core/internal/jsontest"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
	"github.com/stretchr/testify/assert"
)

func TestEqualValuesShareADigest(t *testing.T) {
	for a, b := range map[string]string{`{"a":1,"b":[2]}`: `{ "b": [2], "\u0061": 1 }`, `"é"`: `"\u00e9"`, `100`: `1.0e2`, `0`: `-0`} {
		assert.Equal(t, jsonv.Digest(jsontest.Parse(t, a)), jsonv.Digest(jsontest.Parse(t, b)), a)
	}
}

func TestValuesThatLookAlikeHaveDifferentDigests(t *testing.T) {
	seen := map[int]string{}
	for _, text := range []string{
		`null`, `true`, `false`, `0`, `1`, `-1`, `0.5`, `"1"`, `""`, `[]`, `{}`, `[[]]`, `[1,2]`, `[2,1]`, `{"a":1,"b":2}`, `{"a":2,"b":1}`,
		`4194305`, `0.0001`, `{"lat":48.8581}`, `{"lat":48.8582}`, `{"id":1234567890123456789}`, `{"id":1234567990123456789}`,
	} {
		digest := jsonv.Digest(jsontest.Parse(t, text))
		assert.True(t, digest >= 1 && digest <= 1<<30, text)
		assert.Empty(t, seen[digest], "has the digest of %s", text)
		seen[digest] = text
	}
}
