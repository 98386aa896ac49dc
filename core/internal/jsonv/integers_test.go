package jsonv_test

import (
	"strings"
	"testing"

	"github.com/agui-wasm/agui-wasm/core/internal/jsontest"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
	"github.com/stretchr/testify/assert"
)

func textOf(v *jsonv.Value) string { return string(new(jsonv.Writer).Value(v).Bytes) }

func TestLargeIntegers(t *testing.T) {
	for text, want := range map[string]string{
		`[9007199254740991,-9007199254740991]`:                    `null`,
		`["9007199254740993",0.9007199254740993,1e30]`:            `null`,
		`9007199254740992`:                                        `[["9007199254740992"]]`,
		`{"a":[0,{"b":-9007199254740993}],"c":10000000000000000}`: `[["-9007199254740993","a","1","b"],["10000000000000000","c"]]`,
	} {
		assert.Equal(t, want, textOf(jsonv.LargeIntegers(jsontest.Parse(t, text))), text)
	}
}

func TestLargeIntegersAreFoundAtAnyOffset(t *testing.T) {
	for offset := range 16 {
		text := `{"` + strings.Repeat("k", offset) + `":9007199254740993}`
		assert.Equal(t, 1, jsonv.LargeIntegers(jsontest.Parse(t, text)).Len(), text)
	}
}

func TestRestoreIntegers(t *testing.T) {
	const integers = `[["9007199254740993","a","0"]]`
	for text, want := range map[string]string{
		`{"a":[9007199254740992]}`:   `{"a":[9007199254740993]}`,
		`{"a":[7,9007199254740992]}`: `{"a":[7,9007199254740992]}`,
		`{"a":["9007199254740992"]}`: `{"a":["9007199254740992"]}`,
		`{"a":[]}`:                   `{"a":[]}`,
		`null`:                       `null`,
	} {
		root := jsontest.Parse(t, text)
		jsonv.RestoreIntegers(root, jsontest.Parse(t, integers))
		assert.Equal(t, want, textOf(root))
	}
}
