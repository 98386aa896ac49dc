// Package saved writes and reads saved threads. docs/messages.md describes the formats.
//
// A thread's "messages" hold the content of the path. Its "steps" hold the rest: a
// record for each step that is more than a message whose id is its key.
package saved

import (
	"github.com/agui-wasm/agui-wasm/core/internal/history"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
	"github.com/agui-wasm/agui-wasm/core/internal/protocol"
	"github.com/agui-wasm/agui-wasm/core/internal/shape"
)

// Version is the format that this release writes.
const Version = 2

var (
	number = shape.Shape{Kind: jsonv.Number}

	errorShape = &shape.Shape{Kind: jsonv.Object, Open: true, Fields: []shape.Field{{Name: "message", Shape: &shape.Text, Need: shape.Required}}}

	recordShape = &shape.Shape{Kind: jsonv.Object, Open: true, Fields: []shape.Field{
		{Name: "key", Shape: &shape.Text, Need: shape.Required},
		{Name: "id", Shape: &shape.Text},
		{Name: "parent", Shape: &shape.Text},
		{Name: "line", Shape: &number},
		{Name: "status", Shape: &shape.Shape{Kind: jsonv.String, OneOf: []string{history.Queued, history.Streaming, history.Done, history.Stopped, history.Failed}}},
		{Name: "params", Shape: &shape.Shape{Kind: jsonv.Object, Open: true, Fields: []shape.Field{{Name: "context", Shape: protocol.Context}}}},
		{Name: "headers", Shape: &shape.Object},
		{Name: "failure", Shape: errorShape},
		{Name: "interrupts", Shape: history.InterruptList},
		{Name: "thread", Shape: &shape.Text},
		{Name: "rewritten", Shape: &shape.Object},
		{Name: "added", Shape: &shape.Shape{Kind: jsonv.Array, Item: &number}},
		{Name: "changes", Shape: &shape.Shape{Kind: jsonv.Array, Item: &shape.Shape{Kind: jsonv.Object, Open: true, Fields: []shape.Field{
			{Name: "n", Shape: &shape.Shape{Kind: jsonv.Number, Name: "a count", Valid: isCount}, Need: shape.Required},
			{Name: "delta", Shape: &shape.Text, Need: shape.Required},
		}}}},
	}}
)

func isCount(v *jsonv.Value) bool { return uint(v.Int(-1)) < 1<<24 }

// NeedsRecord reports whether a step of the tree is more than its message says.
func NeedsRecord(s *history.Step) bool {
	return !s.Held() || !s.Shows() || s.Key != s.ID || s.Fork != nil || s.Facts != history.Facts{} ||
		s.Status != history.Done && s.Fields.Get("status") != nil
}

// WriteRecord writes a step's record. Its "headers" are for the host's memory, and never saved.
func WriteRecord(w *jsonv.Writer, s *history.Step) {
	w.Open('{').StrField("key", s.Key)
	if s.Held() && s.Shows() {
		w.StrField("id", s.ID)
	} else {
		s.WriteMessages(w.Key("messages"))
	}
	if parent := s.Parent(); parent != nil {
		w.StrField("parent", parent.Key)
	}
	if line, chosen := s.Place(); line > 0 || !chosen {
		w.Key("line").Int(line).Flag("aside", !chosen)
	}
	if !s.Shows() || s.Fields.Get("status") != nil {
		w.StrField("status", s.Status)
	}
	if !s.Shows() {
		w.Field("runId", s.Fields.Get("runId")).Field("createdAt", s.Fields.Get("createdAt"))
	}
	if s.Params != nil {
		params := jsonv.NewObject().Merge(s.Params)
		w.Field("headers", params.Take("headers")).Field("params", params)
	}
	w.OptionalStr("response", s.Response).Field("failure", s.Failure).Flag("acted", s.Acted)
	w.Field("interrupts", s.Interrupts).OptionalStr("asking", s.Asking).OptionalStr("askedAs", s.AskedAs)
	w.Flag("running", s.Running).Flag("joined", s.Joined).OptionalStr("thread", s.Thread).Field("older", s.Older)
	w.Field("changes", s.Changes).Flag("writing", s.Writing).Field("rewritten", s.Rewritten).Field("added", s.Added).Close('}')
}

func readFacts(s *history.Step, record *jsonv.Value) {
	s.Key, s.Recorded = record.GetStr("key"), true
	if status := record.GetStr("status"); status != "" {
		s.Status = status
	}
	if !s.Shows() {
		s.Fields = history.With(history.With(s.Fields, "createdAt", record.Get("createdAt")), "runId", record.Get("runId"))
	}
	s.Facts = history.Facts{
		Response: record.GetStr("response"), Failure: record.Get("failure"), Acted: record.Get("acted").IsTrue(),
		Params:     history.With(record.Get("params"), "headers", record.Get("headers")),
		Interrupts: record.Get("interrupts"), Asking: record.GetStr("asking"), AskedAs: record.GetStr("askedAs"),
		Changes: record.Get("changes"), Writing: record.Get("writing").IsTrue(),
		Rewritten: record.Get("rewritten"), Added: record.Get("added"),
		Running: record.Get("running").IsTrue(), Joined: record.Get("joined").IsTrue(),
		Thread: record.GetStr("thread"), Older: record.Get("older"),
	}
	if s.Params.Len() == 0 {
		s.Params = nil
	}
	if s.Interrupts.Len() == 0 {
		s.Interrupts, s.Asking = nil, ""
	}
}
