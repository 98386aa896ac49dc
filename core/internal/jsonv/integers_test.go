package jsonv_test

import (
	"strings"
	"testing"

	"github.com/agui-wasm/agui-wasm/core/internal/jsontest"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
	"github.com/stretchr/testify/assert"
)

func TestLargeIntegers(t *testing.T) {
	for text, want := range map[string]string{
		`[9007199254740991,-9007199254740991]`:                    ``,
		`["9007199254740993",0.9007199254740993,1e30]`:            ``,
		`9007199254740992`:                                        `9007199254740992 at /;`,
		`{"a":[0,{"b":-9007199254740993}],"c":10000000000000000}`: `-9007199254740993 at /a/1/b;10000000000000000 at /c;`,
	} {
		found := ""
		jsonv.EachLargeInteger(jsontest.Parse(t, text), nil, func(number *jsonv.Value, path []string) {
			found += string(number.Text()) + " at /" + strings.Join(path, "/") + ";"
		})
		assert.Equal(t, want, found, text)
	}
}

func TestLargeIntegersAreFoundAtAnyOffset(t *testing.T) {
	for offset := range 16 {
		text := `{"` + strings.Repeat("k", offset) + `":9007199254740993}`
		assert.NotNil(t, jsonv.LargeInteger(jsontest.Parse(t, text)), text)
	}
}
