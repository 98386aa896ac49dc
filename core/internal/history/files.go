package history

import (
	"bytes"
	"strings"

	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
)

// This file keeps what a server echoes from staying in memory.

// FileSize returns how many bytes the host adds to a request, at most, in place of the tokens of files.
func (h *History) FileSize() (size int) {
	for _, file := range h.Files.Members() {
		size += file.Value.At(1).Int(0)
	}
	return size
}

// withKnownFiles puts the tokens of our files in place of their echoes in an AG-UI message, which it returns.
func (h *History) withKnownFiles(message *jsonv.Value) *jsonv.Value {
	for _, part := range message.Get("content").Members() {
		source := part.Value.Get("source")
		var token *jsonv.Value
		matches := 0
		for _, file := range h.Files.Members() {
			if isSampleOf(file.Value, source.Get("value").Text()) {
				token, matches = file.Value.At(0), matches+1
			}
		}
		if matches == 1 {
			source.Set("value", token.Copy())
		}
	}
	return message
}

// isSampleOf reports whether data has a file's length, its end, and its characters at even distances from the start.
func isSampleOf(file *jsonv.Value, data []byte) bool {
	spread := file.At(3).Text()
	same := file.At(1).Int(0) == len(data) && bytes.HasSuffix(data, file.At(2).Text())
	for i := 0; same && i < len(spread); i++ {
		same = data[i*(len(data)/len(spread))] == spread[i]
	}
	return same
}

// equals reports whether two items have the same parts, apart from their ids and what has become of their calls.
func (it *Item) equals(other *Item) bool {
	same := len(it.Parts) == len(other.Parts) && jsonv.Equal(it.Result, other.Result)
	for i := 0; same && i < len(it.Parts); i++ {
		a, b := it.Parts[i], other.Parts[i]
		same = a.Type == b.Type && a.Name == b.Name && jsonv.SameString(a.Text, b.Text) &&
			(a.Type == ToolCall && b.twin == a || a.Type != ToolCall && jsonv.Equal(a.Fields, b.Fields))
	}
	return same
}

// detach copies an item's values out of the event that brought them, or one short message would keep the whole event.
func (it *Item) detach() *Item {
	it.ID, it.Role, it.Fields, it.Result = strings.Clone(it.ID), strings.Clone(it.Role), it.Fields.Copy(), it.Result.Copy()
	for _, p := range it.Parts {
		p.ID, p.Name, p.Text, p.Fields, p.Args = strings.Clone(p.ID), strings.Clone(p.Name), bytes.Clone(p.Text), p.Fields.Copy(), p.Args.Copy()
	}
	it.detachAnswers()
	return it
}

func (it *Item) detachAnswers() {
	for _, p := range it.Parts {
		if p.Answer != nil {
			p.Answer.detach()
		}
	}
}
