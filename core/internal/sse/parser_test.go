package sse_test

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/agui-wasm/agui-wasm/core/internal/fault"
	"github.com/agui-wasm/agui-wasm/core/internal/sse"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type frame struct {
	data, id string
	// unended is set if the body ended before the frame's blank line.
	unended bool
}

var streams = map[string]struct {
	body string
	want []frame
}{
	"LF":                         {"data: a\n\ndata: b\n\n", []frame{{data: "a"}, {data: "b"}}},
	"CRLF":                       {"data: a\r\ndata: b\r\n\r\n", []frame{{data: "a\nb"}}},
	"bare CR":                    {"data: a\r\rdata: b\r\r", []frame{{data: "a"}, {data: "b"}}},
	"LF then CR":                 {"data: a\n\rdata: b\n\n", []frame{{data: "a"}, {data: "b"}}},
	"BOM":                        {"\uFEFFdata: a\n\n", []frame{{data: "a"}}},
	"two BOMs":                   {"\uFEFF\uFEFFdata: a\n\n", nil},
	"BOM on a later line":        {"\n\uFEFFdata: a\n\n", nil},
	"no space after the colon":   {"data:a\n\n", []frame{{data: "a"}}},
	"two spaces after the colon": {"data:  a\n\n", []frame{{data: " a"}}},
	"space before the colon":     {"data : a\n\n", nil},
	"no colon":                   {"data\ndata\n\n", []frame{{data: "\n"}}},
	"colon and tab in the data":  {"data: a:\tb\n\n", []frame{{data: "a:\tb"}}},
	"comments and other fields":  {": ping\n\nevent: e\nretry: 5\ndata: a\n: ping\nData: b\n\n", []frame{{data: "a"}}},
	"id on the first frame only": {"id: 1\ndata: a\n\ndata: b\n\n", []frame{{data: "a", id: "1"}, {data: "b"}}},
	"id with a NUL":              {"id: 1\nid: 2\x00\ndata: a\n\n", []frame{{data: "a", id: "1"}}},
	"id without data":            {"id: 1\n\ndata: a\n\n", []frame{{data: "a"}}},
	"Chinese and emoji":          {"data: 你好😀\n\n", []frame{{data: "你好😀"}}},
	"no final blank line":        {"data: a\n", []frame{{data: "a", unended: true}}},
	"no final line end":          {"data: a\ndata: b", []frame{{data: "a\nb", unended: true}}},
	"nothing":                    {"", nil},
}

// parse takes at most burst frames after each chunk, as the core does when an event calls the app.
func parse(body []byte, limit, chunkSize, burst int) ([]frame, *fault.Error) {
	parser := sse.Parser{Limit: limit}
	var frames []frame
	read := func(most int) *fault.Error {
		for range most {
			next, err := parser.Next()
			ok := next != nil
			if !ok {
				return err
			}
			frames = append(frames, frame{data: string(next.Data), id: next.ID})
		}
		return nil
	}
	for chunk := range slices.Chunk(body, chunkSize) {
		borrowed := bytes.Clone(chunk)
		parser.Write(borrowed)
		if err := read(burst); err != nil {
			return frames, err
		}
		parser.Keep()
		clear(borrowed)
	}
	if err := read(len(body) + 1); err != nil {
		return frames, err
	}
	if last := parser.Rest(); last != nil {
		frames = append(frames, frame{string(last.Data), last.ID, true})
	}
	return frames, nil
}

func TestFramesInPiecesOfEverySize(t *testing.T) {
	for name, stream := range streams {
		t.Run(name, func(t *testing.T) {
			for size := 1; size <= len(stream.body)+1; size++ {
				frames, err := parse([]byte(stream.body), 100, size, 100)
				require.Nil(t, err)
				require.Equal(t, stream.want, frames, "in pieces of %d", size)
			}
		})
	}
}

func TestLimitOfTenBytes(t *testing.T) {
	for name, stream := range map[string]struct {
		body string
		fits bool
	}{
		"ten bytes of data":      {"data: 0123456789\n\n", true},
		"many frames of ten":     {strings.Repeat("data: 0123456789\n\n", 9), true},
		"eleven bytes of data":   {"data: 0123456789a\n\n", false},
		"many short data lines":  {strings.Repeat("data: a\n", 9), false},
		"a line that never ends": {strings.Repeat("x", 99), false},
	} {
		t.Run(name, func(t *testing.T) {
			for _, size := range []int{1, 1000} {
				if _, err := parse([]byte(stream.body), 10, size, 100); stream.fits {
					assert.Nil(t, err)
				} else if assert.NotNil(t, err) {
					assert.Equal(t, fault.Limit, err.Kind)
				}
			}
		})
	}
}

var lineEnd = regexp.MustCompile("\r\n|\r|\n")

// oracle is the plainest reading of the WHATWG rules, on a whole body.
func oracle(body string) (frames []frame) {
	var data []string
	id := ""
	dispatch := func(unended bool) {
		if data != nil {
			frames = append(frames, frame{strings.Join(data, "\n"), id, unended})
		}
		data, id = nil, ""
	}
	lines := lineEnd.Split(strings.TrimPrefix(body, "\uFEFF"), -1)
	for i, line := range lines {
		name, value, _ := strings.Cut(line, ":")
		switch value = strings.TrimPrefix(value, " "); {
		case line == "" && i < len(lines)-1:
			dispatch(false)
		case name == "data":
			data = append(data, value)
		case name == "id" && !strings.Contains(value, "\x00"):
			id = value
		}
	}
	dispatch(true)
	return frames
}

func FuzzFrames(f *testing.F) {
	for _, stream := range streams {
		f.Add([]byte(stream.body), uint8(0), uint8(1))
		f.Add([]byte(stream.body+stream.body), uint8(20), uint8(0))
		f.Add([]byte(stream.body+stream.body), uint8(200), uint8(1))
	}
	f.Fuzz(func(t *testing.T, body []byte, chunkSize, burst uint8) {
		frames, err := parse(body, len(body), int(chunkSize)+1, int(burst))
		require.Nil(t, err)
		require.Equal(t, oracle(string(body)), frames)
	})
}
