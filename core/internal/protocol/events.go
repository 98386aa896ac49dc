package protocol

import (
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
	"github.com/agui-wasm/agui-wasm/core/internal/patch"
	"github.com/agui-wasm/agui-wasm/core/internal/shape"
)

type definition struct {
	name    string
	idField string
	shape   shape.Shape
}

var (
	integer = &shape.Shape{Kind: jsonv.Number, Name: "a whole number", Valid: isInteger}
	count   = &shape.Shape{Kind: jsonv.Number, Name: "a count", Valid: isCount}
	pointer = &shape.Shape{Kind: jsonv.String, Name: "a JSON Pointer", Valid: isPointer}

	withValue  = &shape.Shape{Open: true, Fields: fields{required("path", pointer), required("value", &shape.Any)}}
	withFrom   = &shape.Shape{Open: true, Fields: fields{required("path", pointer), required("from", pointer)}}
	operations = &shape.Shape{Kind: jsonv.Array, Item: &shape.Shape{Kind: jsonv.Object, Tag: "op", Cases: []shape.Case{
		{Tag: "replace", Shape: withValue},
		{Tag: "add", Shape: withValue},
		{Tag: "test", Shape: withValue},
		{Tag: "remove", Shape: &shape.Shape{Open: true, Fields: fields{required("path", pointer)}}},
		{Tag: "move", Shape: withFrom},
		{Tag: "copy", Shape: withFrom},
	}}}

	usage = optional("usage", &shape.Shape{Kind: jsonv.Array, Item: &shape.Shape{Kind: jsonv.Object, Fields: fields{
		optional("provider", text), optional("model", text), optional("inputTokens", count),
		optional("outputTokens", count), optional("totalTokens", count), optional("reasoningTokens", count),
		optional("cachedInputTokens", count), optional("cacheWriteInputTokens", count),
	}}})
	runOutcome = &shape.Shape{Kind: jsonv.Object, Tag: "type", Cases: []shape.Case{
		{Tag: "success", Shape: &shape.Shape{Fields: fields{typeTag, optional("pendingToolCallIds", &shape.Texts)}}},
		{Tag: "cancelled", Shape: &shape.Shape{Fields: fields{typeTag}}},
		{Tag: "interrupt", Shape: &shape.Shape{Fields: fields{typeTag, required("interrupts", &shape.Shape{
			Kind: jsonv.Array, Item: Interrupt, Name: "a list of one or more interrupts", Valid: hasMembers,
		})}}},
	}}
	subagentOutcome = &shape.Shape{Kind: jsonv.Object, Tag: "type", Cases: []shape.Case{
		{Tag: "success", Shape: &shape.Shape{Fields: fields{typeTag}}},
		{Tag: "suspended", Shape: &shape.Shape{Fields: fields{typeTag, optional("interruptIds", &shape.Texts)}}},
	}}

	anyEvent      = fields{typeTag, optional("timestamp", integer), nullable("rawEvent", &shape.Any), metadata, owner}
	messageID     = expected("messageId", text)
	callID        = expected("toolCallId", text)
	delta         = required("delta", text)
	parent        = nullable("parentMessageId", text)
	textRole      = optional("role", &shape.Shape{Kind: jsonv.String, OneOf: []string{"assistant", "user", "system", "developer"}})
	reasoningRole = expected("role", &shape.Shape{Kind: jsonv.String, Name: `"reasoning"`, Valid: isReasoning})
)

func event(name, idField string, own fields) definition {
	return definition{name, idField, shape.Shape{Kind: jsonv.Object, Fields: own, Shared: anyEvent}}
}

var definitions = [...]definition{
	TextStart:        event("TEXT_MESSAGE_START", "messageId", fields{messageID, textRole, name}),
	TextContent:      event("TEXT_MESSAGE_CONTENT", "messageId", fields{messageID, delta}),
	TextEnd:          event("TEXT_MESSAGE_END", "messageId", fields{messageID}),
	TextChunk:        event("TEXT_MESSAGE_CHUNK", "messageId", fields{vital("messageId", text), vital("delta", text), textRole, name}),
	ReasoningStart:   event("REASONING_MESSAGE_START", "messageId", fields{messageID, reasoningRole}),
	ReasoningContent: event("REASONING_MESSAGE_CONTENT", "messageId", fields{messageID, delta}),
	ReasoningEnd:     event("REASONING_MESSAGE_END", "messageId", fields{messageID}),
	ReasoningChunk:   event("REASONING_MESSAGE_CHUNK", "messageId", fields{vital("messageId", text), vital("delta", text)}),
	CallStart:        event("TOOL_CALL_START", "toolCallId", fields{callID, {Name: "toolCallName", Shape: text, Need: shape.Required, Alias: "toolName"}, parent}),
	CallArgs:         event("TOOL_CALL_ARGS", "toolCallId", fields{callID, delta}),
	CallEnd:          event("TOOL_CALL_END", "toolCallId", fields{callID}),
	CallChunk: event("TOOL_CALL_CHUNK", "toolCallId", fields{
		vital("toolCallId", text), vital("delta", text), vital("toolCallName", text), parent,
	}),
	SpanStart:    event("REASONING_START", "messageId", fields{messageID}),
	SpanEnd:      event("REASONING_END", "messageId", fields{messageID}),
	StepStarted:  event("STEP_STARTED", "stepName", fields{expected("stepName", text)}),
	StepFinished: event("STEP_FINISHED", "stepName", fields{expected("stepName", text)}),
	SubagentStarted: event("SUBAGENT_STARTED", "subagentRunId", fields{
		required("subagentRunId", text), expected("name", text), optional("description", text),
		optional("parentSubagentRunId", text), optional("parentToolCallId", text), optional("parentMessageId", text),
	}),
	SubagentFinished: event("SUBAGENT_FINISHED", "subagentRunId", fields{
		required("subagentRunId", text), nullable("result", &shape.Any), nullable("outcome", subagentOutcome),
	}),
	SubagentError: event("SUBAGENT_ERROR", "subagentRunId", fields{
		required("subagentRunId", text), expected("message", text), optional("code", text),
	}),
	RunStarted: event("RUN_STARTED", "runId", fields{
		expected("threadId", text), expected("runId", text), optional("protocolVersion", text),
		optional("parentRunId", text), nullable("input", Input),
	}),
	RunFinished: event("RUN_FINISHED", "runId", fields{
		expected("threadId", text), expected("runId", text), nullable("result", &shape.Any), usage,
		{Name: "outcome", Shape: runOutcome, Need: shape.Vital | shape.Nullable},
	}),
	RunError: event("RUN_ERROR", "", fields{
		expected("message", &shape.Shape{Kind: jsonv.String, Stringify: true}),
		optional("code", &shape.Shape{Kind: jsonv.String, Stringify: true}), usage,
	}),
	CallResult: event("TOOL_CALL_RESULT", "toolCallId", fields{
		messageID, required("toolCallId", text), {Name: "content", Shape: toolContent, Need: shape.Expected, Alias: "result"},
		optional("role", &shape.Shape{Kind: jsonv.String, OneOf: []string{"tool"}}),
	}),
	StateSnapshot:    event("STATE_SNAPSHOT", "", fields{required("snapshot", &shape.Any)}),
	StateDelta:       event("STATE_DELTA", "", fields{required("delta", operations)}),
	MessagesSnapshot: event("MESSAGES_SNAPSHOT", "", fields{required("messages", Messages)}),
	Custom:           event("CUSTOM", "", fields{expected("name", text), expected("value", &shape.Any)}),
	ActivitySnapshot: event("ACTIVITY_SNAPSHOT", "messageId", fields{
		required("messageId", text), required("activityType", text), required("content", &shape.Object),
		optional("replace", &shape.Flag),
	}),
	ActivityDelta: event("ACTIVITY_DELTA", "messageId", fields{
		required("messageId", text), expected("activityType", text), required("patch", operations),
	}),
	EncryptedValue: event("REASONING_ENCRYPTED_VALUE", "entityId", fields{
		required("subtype", &shape.Shape{Kind: jsonv.String, OneOf: []string{"message", "tool-call"}}),
		required("entityId", text), required("encryptedValue", text), optional("encryptedValueType", text),
	}),
	Raw: event("RAW", "", fields{expected("event", &shape.Any), optional("source", text)}),
}

// legacyTypes are the events that came before REASONING_*. They have no ids.
var legacyTypes = [...]struct {
	name string
	now  Type
}{
	{"THINKING_START", SpanStart},
	{"THINKING_END", SpanEnd},
	{"THINKING_TEXT_MESSAGE_START", ReasoningStart},
	{"THINKING_TEXT_MESSAGE_CONTENT", ReasoningContent},
	{"THINKING_TEXT_MESSAGE_END", ReasoningEnd},
}

func isInteger(v *jsonv.Value) bool {
	if jsonv.ScanDigits(v.Text(), 0) == len(v.Text()) {
		return true
	}
	number := v.Float(0)
	return number == float64(int64(number))
}

func isCount(v *jsonv.Value) bool { return isInteger(v) && v.Int(0) >= 0 }

func isPointer(v *jsonv.Value) bool { return patch.IsPointer(v.Str()) }

func isReasoning(v *jsonv.Value) bool { return v.Str() == "reasoning" }

func hasMembers(v *jsonv.Value) bool { return v.Len() > 0 }
