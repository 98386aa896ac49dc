package rounded_test

import (
	"testing"

	"github.com/agui-wasm/agui-wasm/core/internal/jsontest"
	"github.com/agui-wasm/agui-wasm/core/internal/rounded"
	"github.com/stretchr/testify/assert"
)

func TestRestore(t *testing.T) {
	const integers = `[["9007199254740993","a","0"]]`
	for text, want := range map[string]string{
		`{"a":[9007199254740992]}`:   `{"a":[9007199254740993]}`,
		`{"a":[7,9007199254740992]}`: `{"a":[7,9007199254740993]}`,
		`{"a":["9007199254740992"]}`: `{"a":["9007199254740992"]}`,
		`{"a":[]}`:                   `{"a":[]}`,
		`null`:                       `null`,
	} {
		root := jsontest.Parse(t, text)
		rounded.Restore(root, jsontest.Parse(t, integers).Members())
		assert.Equal(t, want, string(root.Encode()))
	}
}

func TestIntegersThatRoundAlikeAreKnownOnlyByTheirPlaces(t *testing.T) {
	root := jsontest.Parse(t, `[1152921504606847000,1152921504606847000,1152921504606847000]`)
	rounded.Restore(root, jsontest.Parse(t, `[["1152921504606846977","0"],["1152921504606846978","1"]]`).Members())
	assert.Equal(t, `[1152921504606846977,1152921504606846978,1152921504606847000]`, string(root.Encode()))
}

func TestADamagedListOfIntegersChangesNothing(t *testing.T) {
	const state = `{"a":[1,{"b":[2]},3]}`
	root := jsontest.Parse(t, state)
	rounded.Restore(root, jsontest.Parse(t,
		`[[],["+"],["-"],["+","a"],["+","a","3"],["-","a","4"],["-","a","-1"],["+","a","1","b","0"],["-","a","0"],["x","a","0"],["7","a","0"]]`).Members())
	assert.Equal(t, state, string(root.Encode()))
}
