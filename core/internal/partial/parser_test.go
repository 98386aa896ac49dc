package partial_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/agui-wasm/agui-wasm/core/internal/jsontest"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
	"github.com/agui-wasm/agui-wasm/core/internal/partial"
	"github.com/agui-wasm/agui-wasm/internal/fixture"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// parse writes text in pieces of so many characters. After each, the host's copy must equal the parser's tree.
func parse(t *testing.T, text string, pieceSize int) *partial.Parser {
	var parser partial.Parser
	replica := jsontest.NewReplica(t, []byte("null"))
	for rest := []rune(text); len(rest) > 0; {
		n := min(pieceSize, len(rest))
		borrowed := []byte(string(rest[:n]))
		parser.Write(borrowed, &replica.Log, replica.Path())
		clear(borrowed)
		replica.Expect(t, parser.Root)
		rest = rest[n:]
	}
	return &parser
}

func TestBestParseOfAnUnfinishedText(t *testing.T) {
	for text, want := range map[string]string{
		`{`:                    `{}`,
		`{"ci`:                 `{}`,
		`{"city":`:             `{}`,
		`{"city":"`:            `{"city":""}`,
		`{"city":"北`:           `{"city":"北"}`,
		`{"a":"x\`:             `{"a":"x"}`,
		`{"a":"x\u00`:          `{"a":"x"}`,
		`{"a":"x\ud83d`:        `{"a":"x"}`,
		`{"a":"x\ud83d\ude00`:  `{"a":"x😀"}`,
		`{"a":12`:              `{"a":12}`,
		`{"a":-`:               `{}`,
		`{"a":tr`:              `{}`,
		`{"a":true`:            `{"a":true}`,
		`{"a":[1,{"b":[null],`: `{"a":[1,{"b":[null]}]}`,
	} {
		t.Run(text, func(t *testing.T) {
			for _, size := range []int{1, len(text)} {
				parser := parse(t, text, size)
				assert.Equal(t, partial.Growing, parser.State)
				assert.JSONEq(t, want, string(parser.Root.Encode()))
			}
		})
	}
}

func TestStates(t *testing.T) {
	for text, want := range map[string]partial.State{
		" \n":               partial.Empty,
		`12`:                partial.Growing,
		`12 `:               partial.Complete,
		`{} `:               partial.Complete,
		`{}x`:               partial.Broken,
		`{"a":1]`:           partial.Broken,
		fixture.Nested(513): partial.TooDeep,
	} {
		assert.Equal(t, want, parse(t, text, len(text)).State, text)
	}
}

func TestAPieceOfALongStringLogsOnlyThatPiece(t *testing.T) {
	var parser partial.Parser
	replica := jsontest.NewReplica(t, []byte("null"))
	parser.Write([]byte(`{"a":["`+strings.Repeat("x", 1000)), &replica.Log, replica.Path())
	replica.Sync(t)
	parser.Write([]byte("y"), &replica.Log, replica.Path())
	_, reply := replica.Sync(t)
	assert.JSONEq(t, `[[1,0,"value","a",0,"y"]]`, reply)
}

// agreeWithAWholeParse ends the text with a space, without which a bare number could still grow.
func agreeWithAWholeParse(t *testing.T, text string, pieceSize uint8) {
	if !utf8.ValidString(text) {
		t.Skip("the parser only gets text from a valid JSON string")
	}
	uncut, cut := parse(t, text+" ", len(text)+1), parse(t, text+" ", int(pieceSize)+1)
	require.Equal(t, uncut.State, cut.State)
	want, err := jsonv.Parse([]byte(text))
	require.Equal(t, err == nil, cut.State == partial.Complete, "state %d, error %v", cut.State, err)
	parsers := []*partial.Parser{uncut, cut}
	if strings.HasSuffix(text, "}") {
		parsers = append(parsers, parse(t, text, len(text)))
	}
	for _, parser := range parsers {
		require.Equal(t, err == nil, parser.State == partial.Complete)
		if err == nil {
			require.Equal(t, fixture.Decode(t, want.Encode()), fixture.Decode(t, parser.Root.Encode()))
		}
	}
}

func FuzzPieces(f *testing.F) {
	for _, texts := range []map[string]string{fixture.ValidJSON, fixture.BrokenJSON} {
		for _, text := range texts {
			f.Add(text, uint8(len(text)/40))
			f.Add(text, uint8(len(text)/40+4))
		}
	}
	f.Fuzz(agreeWithAWholeParse)
}

func TestJSONTestSuiteACharacterAtATime(t *testing.T) {
	for name, text := range fixture.PublicData(t, "json", "y_*.json") {
		t.Run(name, func(t *testing.T) { agreeWithAWholeParse(t, string(text), 0) })
	}
}

func TestAnObjectInOnePieceIsOneChange(t *testing.T) {
	var parser partial.Parser
	replica := jsontest.NewReplica(t, []byte("null"))
	parser.Write([]byte(`{"a":[1,{"b":"c"}]}`), &replica.Log, replica.Path())
	_, reply := replica.Sync(t)
	assert.JSONEq(t, `[[0,0,"value",{"a":[1,{"b":"c"}]}]]`, reply)
	assert.Equal(t, partial.Complete, parser.State)
}
