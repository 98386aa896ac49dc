package protocol

import (
	"cmp"
	"strings"

	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
	"github.com/agui-wasm/agui-wasm/core/internal/shape"
)

// Version is the AG-UI version that requests declare.
const Version = "1.0"

type fields = []shape.Field

func required(name string, s *shape.Shape) shape.Field {
	return shape.Field{Name: name, Shape: s, Need: shape.Required}
}

func expected(name string, s *shape.Shape) shape.Field {
	return shape.Field{Name: name, Shape: s, Need: shape.Expected}
}

func optional(name string, s *shape.Shape) shape.Field { return shape.Field{Name: name, Shape: s} }

func vital(name string, s *shape.Shape) shape.Field {
	return shape.Field{Name: name, Shape: s, Need: shape.Vital}
}

func nullable(name string, s *shape.Shape) shape.Field {
	return shape.Field{Name: name, Shape: s, Need: shape.Nullable}
}

var (
	text     = &shape.Text
	metadata = optional("metadata", &shape.Object)
	owner    = optional("subagentRunId", text)
	typeTag  = optional("type", &shape.Any)

	// Source is where a file's bytes are.
	Source = &shape.Shape{Kind: jsonv.Object, Tag: "type", Cases: []shape.Case{
		{Tag: "data", Shape: &shape.Shape{Fields: fields{typeTag, required("value", text), required("mimeType", text)}}},
		{Tag: "url", Shape: &shape.Shape{Fields: fields{typeTag, required("value", text), optional("mimeType", text)}}},
		{Tag: "file", Shape: &shape.Shape{Fields: fields{
			typeTag, required("value", text), optional("provider", text), optional("mimeType", text),
		}}},
	}}
	anyPart     = fields{typeTag, optional("id", text), optional("metadata", &shape.Any)}
	mediaPart   = &shape.Shape{Shared: anyPart, Fields: fields{required("source", Source)}}
	contentPart = &shape.Shape{Kind: jsonv.Object, Tag: "type", Upgrade: upgradeBinaryPart, Cases: []shape.Case{
		{Tag: "text", Shape: &shape.Shape{Shared: anyPart, Fields: fields{required("text", text)}}},
		{Tag: "image", Shape: mediaPart},
		{Tag: "audio", Shape: mediaPart},
		{Tag: "video", Shape: mediaPart},
		{Tag: "document", Shape: mediaPart},
	}}
	// ContentParts is a list of text and media parts.
	ContentParts = &shape.Shape{Kind: jsonv.Array, Item: contentPart}
	userContent  = &shape.Shape{Kind: jsonv.String, Item: contentPart, Name: "a string or a list of content parts"}
	toolContent  = &shape.Shape{
		Kind: jsonv.String, Item: contentPart, Name: "a string or a list of content parts",
		Valid: isTextOrParts, Stringify: true,
	}

	toolCall = &shape.Shape{Kind: jsonv.Object, Upgrade: upgradeFlatCall, Fields: fields{
		required("id", text), expected("type", text), metadata,
		optional("encryptedValue", text), optional("encryptedValueType", text),
		required("function", &shape.Shape{Kind: jsonv.Object, Fields: fields{
			required("name", text), expected("arguments", &shape.Shape{Kind: jsonv.String, Stringify: true}),
		}}),
	}}
	anyMessage = fields{
		expected("id", text), optional("role", text), metadata, owner,
		optional("encryptedValue", text), optional("encryptedValueType", text),
	}
	name        = optional("name", text)
	instruction = &shape.Shape{Shared: anyMessage, Fields: fields{vital("content", text), name}}

	// Message is an AG-UI message of any role.
	Message = &shape.Shape{Kind: jsonv.Object, Tag: "role", Cases: []shape.Case{
		{Tag: "user", Shape: &shape.Shape{Shared: anyMessage, Fields: fields{{Name: "content", Shape: userContent, Need: shape.Vital | shape.Wanted}, name}}},
		{Tag: "assistant", Shape: &shape.Shape{Shared: anyMessage, Fields: fields{
			vital("content", text), name, vital("toolCalls", &shape.Shape{Kind: jsonv.Array, Item: toolCall}),
		}}},
		{Tag: "tool", Shape: &shape.Shape{Shared: anyMessage, Fields: fields{
			optional("content", toolContent), required("toolCallId", text), optional("error", text),
		}}},
		{Tag: "reasoning", Shape: &shape.Shape{Shared: anyMessage, Fields: fields{vital("content", text)}}},
		{Tag: "activity", Shape: &shape.Shape{Shared: anyMessage, Fields: fields{
			vital("content", &shape.Object), expected("activityType", text),
		}}},
		{Tag: "system", Shape: instruction},
		{Tag: "developer", Shape: instruction},
	}}
	// Messages is a list of them.
	Messages = &shape.Shape{Kind: jsonv.Array, Item: Message}

	// Context is a request's list of context entries.
	Context = &shape.Shape{Kind: jsonv.Array, Item: &shape.Shape{Kind: jsonv.Object, Fields: fields{
		required("description", text), required("value", text),
	}}}
	// ResumeEntry answers an interrupt.
	ResumeEntry = &shape.Shape{Kind: jsonv.Object, Fields: fields{
		required("interruptId", text), nullable("payload", &shape.Any), metadata,
		required("status", &shape.Shape{Kind: jsonv.String, OneOf: []string{"resolved", "cancelled"}}),
	}}
	// Resume is a request's list of answers to interrupts.
	Resume = &shape.Shape{Kind: jsonv.Array, Item: ResumeEntry}
	// Input is a request.
	Input = &shape.Shape{Kind: jsonv.Object, Fields: fields{
		expected("threadId", text), expected("runId", text), optional("protocolVersion", text),
		optional("parentRunId", text), nullable("state", &shape.Any), required("messages", Messages),
		optional("context", Context), nullable("forwardedProps", &shape.Any), optional("resume", Resume),
		optional("tools", &shape.Shape{Kind: jsonv.Array, Item: &shape.Shape{Kind: jsonv.Object, Fields: fields{
			required("name", text), expected("description", text), nullable("parameters", &shape.Any), metadata,
		}}}),
	}}
	// Interrupt is a question that ends a run.
	Interrupt = &shape.Shape{Kind: jsonv.Object, Fields: fields{
		required("id", text), expected("reason", text), optional("message", text), optional("toolCallId", text),
		optional("responseSchema", &shape.Object), optional("expiresAt", text), metadata, owner,
	}}
)

// FieldsOf returns the shape of messages with that role, or nil.
func FieldsOf(role string) *shape.Shape {
	for _, option := range Message.Cases {
		if option.Tag == role {
			return option.Shape
		}
	}
	return nil
}

// isTextOrParts tells content parts from a result that is a plain JSON array, which is taken as text.
func isTextOrParts(v *jsonv.Value) bool {
	for _, item := range v.Members() {
		part := item.Value
		if part.GetStr("type") != "binary" && (part.Get("type") == nil || part.Get("text") == nil && part.Get("source") == nil) {
			return false
		}
	}
	return true
}

// upgradeBinaryPart rewrites the part that came before image, audio, video and document.
func upgradeBinaryPart(part *jsonv.Value) {
	if part.GetStr("type") != "binary" {
		return
	}
	form := "data"
	if part.GetStr(form) == "" {
		form = "url"
	}
	if part.GetStr(form) == "" {
		return
	}
	kind := "document"
	for _, media := range [...]string{"image/", "audio/", "video/"} {
		if strings.HasPrefix(part.GetStr("mimeType"), media) {
			kind = media[:len(media)-1]
		}
	}
	source := jsonv.NewObject().SetStr("type", form).Set("value", part.Get(form)).Set("mimeType", part.Take("mimeType"))
	part.SetStr("type", kind).Set("source", source).Set("data", nil).Set("url", nil).Set("id", nil)
	if filename := part.Take("filename"); filename.Kind() == jsonv.String {
		part.Set("metadata", jsonv.NewObject().Set("filename", filename))
	}
}

// upgradeFlatCall rewrites a call that has its name and arguments beside its id.
func upgradeFlatCall(call *jsonv.Value) {
	if call.Get("function") == nil && call.Get("name") != nil {
		arguments := cmp.Or(call.Take("args"), call.Take("arguments"), jsonv.NewObject())
		function := jsonv.NewObject().Set("name", call.Take("name")).Set("arguments", arguments.Stringify())
		call.SetStr("type", "function").Set("function", function)
	}
}

// IsEnvelope reports whether a member with that key is part of AG-UI's own structure, which the core always reads.
func IsEnvelope(key string) bool {
	switch key {
	case "messages", "content", "source", "toolCalls", "function", "input", "delta", "patch":
		return true
	}
	return false
}
