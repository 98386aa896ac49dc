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
		`{"a":[7,9007199254740992]}`: `{"a":[7,9007199254740993]}`,
		`{"a":["9007199254740992"]}`: `{"a":["9007199254740992"]}`,
		`{"a":[]}`:                   `{"a":[]}`,
		`null`:                       `null`,
	} {
		root := jsontest.Parse(t, text)
		jsonv.RestoreIntegers(root, jsontest.Parse(t, integers))
		assert.Equal(t, want, textOf(root))
	}
}

func TestIntegersThatRoundAlikeAreKnownOnlyByTheirPlaces(t *testing.T) {
	root := jsontest.Parse(t, `[1152921504606847000,1152921504606847000,1152921504606847000]`)
	jsonv.RestoreIntegers(root, jsontest.Parse(t, `[["1152921504606846977","0"],["1152921504606846978","1"]]`))
	assert.Equal(t, `[1152921504606846977,1152921504606846978,1152921504606847000]`, textOf(root))
}

func TestADamagedListOfIntegersChangesNothing(t *testing.T) {
	const state = `{"a":[1,{"b":[2]},3]}`
	root := jsontest.Parse(t, state)
	jsonv.RestoreIntegers(root, jsontest.Parse(t,
		`[[],["+"],["-"],["+","a"],["+","a","3"],["-","a","4"],["-","a","-1"],["+","a","1","b","0"],["-","a","0"],["x","a","0"],["7","a","0"]]`))
	assert.Equal(t, state, textOf(root))
}
