package jsonv_test

import (
	"strings"
	"testing"

	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
	"github.com/agui-wasm/agui-wasm/internal/fixture"
	"github.com/stretchr/testify/assert"
)

// The scans take eight bytes at a time, so each position within a word counts.
func TestEachASCIICharacterAtEachPosition(t *testing.T) {
	for c := range rune(128) {
		for position := range 17 {
			text := strings.Repeat("a", position) + string(c) + "é😀\u2028"
			value := jsonv.NewString(text)
			assert.Equal(t, text, value.Str())
			assert.Equal(t, text, fixture.Decode(t, value.Encode()))
		}
	}
}

func TestJoiner(t *testing.T) {
	for name, test := range map[string]struct{ pieces, shown []string }{
		"a whole pair":                {[]string{`a\ud83d\ude00`}, []string{`a\ud83d\ude00`}},
		"a pair in two pieces":        {[]string{`a\ud83d`, `\ude00b`}, []string{`a`, `\ud83d\ude00b`}},
		"an empty piece in a pair":    {[]string{`\ud83d`, ``, `\ude00`}, []string{``, ``, `\ud83d\ude00`}},
		"a high half, then text":      {[]string{`\ud83d`, `b`}, []string{``, `\ufffdb`}},
		"two high halves, then a low": {[]string{`\ud83d\ud83d`, `\ude00`}, []string{`\ufffd`, `\ud83d\ude00`}},
		"a low half alone":            {[]string{`\ude00`}, []string{`\ufffd`}},
		"an escaped backslash":        {[]string{`\\ud83d`}, []string{`\\ud83d`}},
	} {
		t.Run(name, func(t *testing.T) {
			var joiner jsonv.Joiner
			for i, piece := range test.pieces {
				assert.Equal(t, test.shown[i], string(joiner.Next([]byte(piece))))
			}
			assert.False(t, joiner.Holding())
		})
	}
}

func TestExcerptOfLongChineseTextEndsOnACharacter(t *testing.T) {
	assert.Equal(t, strings.Repeat("好", 66)+"…", jsonv.Excerpt([]byte("\n"+strings.Repeat("好", 100))))
}
