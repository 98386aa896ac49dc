// Package protocol turns frames into AG-UI 1.0 events that are well-formed and in a legal order.
package protocol

import (
	"bytes"

	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
)

// Type is the kind of an event.
type Type uint8

// The 31 events. Those that open, extend and close an item of one family come in fours.
const (
	TextStart Type = iota
	TextContent
	TextEnd
	TextChunk
	ReasoningStart
	ReasoningContent
	ReasoningEnd
	ReasoningChunk
	CallStart
	CallArgs
	CallEnd
	CallChunk
	SpanStart
	SpanEnd
	StepStarted
	StepFinished
	SubagentStarted
	SubagentFinished
	SubagentError
	RunStarted
	RunFinished
	RunError
	CallResult
	StateSnapshot
	StateDelta
	MessagesSnapshot
	Custom
	ActivitySnapshot
	ActivityDelta
	EncryptedValue
	Raw
)

func (t Type) String() string { return definitions[t].name }

// A streamed type's position among its family's four.
const (
	start Type = iota
	content
	end
	chunk
)

func (t Type) streamed() bool { return t <= CallChunk }

func (t Type) phase() Type { return t & 3 }

// opener returns the type that opens the item that t belongs to.
func (t Type) opener() Type {
	switch {
	case t.streamed():
		return t - t.phase()
	case t == SubagentError:
		return SubagentStarted
	}
	return t &^ 1
}

// closer returns the type that closes the item that t opens.
func (t Type) closer() Type {
	if t.streamed() {
		return t + end
	}
	return t + 1
}

// Ending says why an item closed.
type Ending uint8

// The endings.
const (
	// Stated: the server sent the end event.
	Stated Ending = iota
	// Implied: a chunked item was followed by something else.
	Implied
	// Forgotten: the run finished with the item open.
	Forgotten
	// Cut: the run failed or was cancelled.
	Cut
)

// Event is one decoded event. It is valid only during the call that delivers it.
type Event struct {
	Type Type
	// ID names the message, call, step or subagent.
	ID string
	// Owner is the subagent that the event is attributed to.
	Owner string
	// Delta is the escaped text of a content event. It may hold half a surrogate pair.
	Delta    []byte
	Metadata *jsonv.Value
	// Item is set for the events that open, extend or close one.
	Item   *Item
	Ending Ending

	body    *jsonv.Value
	frame   []byte // the whole event, if body is that of an earlier one
	derived bool   // body is that of another event, or nil
	legacy  bool
}

// Get returns a field of the event.
func (e *Event) Get(name string) *jsonv.Value { return e.body.Get(name) }

// Str returns a string field of the event.
func (e *Event) Str(name string) string { return e.body.GetStr(name) }

// Value returns the whole event as the app sees it.
func (e *Event) Value() *jsonv.Value {
	body := e.body
	if e.frame != nil {
		body = jsonv.Raw(jsonv.Object, e.frame)
	}
	if !e.derived {
		return body
	}
	definition := &definitions[e.Type]
	value := jsonv.NewObject().SetStr("type", definition.name)
	for _, member := range body.Members() {
		if member.Key != "type" && definition.shape.Field(member.Key) != nil {
			value.Set(member.Key, member.Value)
		}
	}
	if e.Type == ReasoningStart || e.Type == TextStart && value.Get("role") == nil {
		value.SetStr("role", [...]string{TextStart: "assistant", ReasoningStart: "reasoning"}[e.Type])
	}
	return value.SetStr(definition.idField, e.ID).SetStr("subagentRunId", e.Owner)
}

// Keep returns a copy that stays valid.
func (e *Event) Keep() *Event {
	kept := *e
	kept.Delta, kept.frame = bytes.Clone(e.Delta), bytes.Clone(e.frame)
	return &kept
}

// derive returns an event of another type for the same item.
func (e *Event) derive(t Type) *Event {
	derived := *e
	derived.Type, derived.derived = t, true
	return &derived
}
