package link

import (
	"bytes"

	"github.com/agui-wasm/agui-wasm/core/internal/fault"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
	"github.com/agui-wasm/agui-wasm/core/internal/protocol"
	"github.com/agui-wasm/agui-wasm/core/internal/sse"
)

// looksLikeEvents reports whether a body starts as an event stream does, or might once more of it has come.
func looksLikeEvents(body []byte) bool {
	const mark = "\uFEFF"
	if bytes.HasPrefix([]byte(mark), body) {
		return true
	}
	body = bytes.TrimPrefix(body, []byte(mark))
	body = body[jsonv.SkipSpace(body, 0):]
	for _, field := range [...]string{"data:", ":", "event:", "id:", "retry:"} {
		if n := min(len(body), len(field)); string(body[:n]) == field[:n] {
			return true
		}
	}
	return false
}

// IsError reports whether data is a RUN_ERROR.
func IsError(data []byte) bool {
	event, _ := jsonv.Parse(data)
	return event.GetStr("type") == "RUN_ERROR"
}

func (l *Link) bodyKind() string {
	kind := "text"
	if start := jsonv.SkipSpace(l.body, 0); start < len(l.body) && l.body[start] == '<' {
		kind = "HTML"
	} else if _, err := jsonv.Parse(l.body); err == nil {
		kind = "JSON"
	}
	if l.contentType == "" {
		return kind
	}
	return kind + " (" + l.contentType + ")"
}

// describe adds the status and what the body says to an error.
func (l *Link) describe(err *fault.Error) *fault.Error {
	err.Status, err.Body = l.status, string(jsonv.ValidUTF8(l.body))
	said := jsonv.Excerpt(l.body)
	body, _ := jsonv.Parse(bytes.TrimPrefix(l.body, []byte("\uFEFF")))
	events := sse.Parser{Limit: keptBodySize}
	events.Write(append(l.body, "\n\n"...))
	for frame, _ := events.Next(); frame != nil; frame, _ = events.Next() { // an error may come as a stream, in its last frame
		if event, _ := jsonv.Parse(frame.Data); event != nil {
			body = event
		}
	}
	message, code := protocol.FailureIn(body)
	if err.Code = code; message != "" {
		said = jsonv.Excerpt([]byte(message))
	}
	if said != "" {
		err.Message += " It said: " + said
	}
	return err
}
