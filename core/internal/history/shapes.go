package history

import (
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
	"github.com/agui-wasm/agui-wasm/core/internal/protocol"
	"github.com/agui-wasm/agui-wasm/core/internal/shape"
)

// What a stored part must look like. The app may add fields of its own.
var (
	anyPart = []shape.Field{
		{Name: "id", Shape: &shape.Text},
		{Name: "messageId", Shape: &shape.Text},
		{Name: "subagentRunId", Shape: &shape.Text},
	}
	partList = &shape.Shape{Kind: jsonv.Array, Item: &shape.Shape{Kind: jsonv.Object, Tag: "type", Cases: []shape.Case{
		{Tag: Text, Shape: &shape.Shape{Open: true, Shared: anyPart, Fields: []shape.Field{
			{Name: "text", Shape: &shape.Text, Need: shape.Required},
			{Name: "contentId", Shape: &shape.Text},
			{Name: "metadata", Shape: &shape.Any},
		}}},
		{Tag: Reasoning, Shape: &shape.Shape{Open: true, Shared: anyPart, Fields: []shape.Field{
			{Name: "reason", Shape: &shape.Text, Need: shape.Required},
		}}},
		{Tag: ToolCall, Shape: &shape.Shape{Open: true, Shared: anyPart, Fields: []shape.Field{
			{Name: "id", Shape: &shape.Text, Need: shape.Required},
			{Name: "name", Shape: &shape.Text, Need: shape.Required},
			{Name: "rawArgs", Shape: &shape.Text},
			{Name: "rawResult", Shape: &shape.Text},
			{Name: "wire", Shape: protocol.Message},
			{Name: "error", Shape: &shape.Text},
			{Name: "metadata", Shape: &shape.Object},
			{Name: "encryptedValue", Shape: &shape.Text},
			{Name: "encryptedValueType", Shape: &shape.Text},
			{Name: "pending", Shape: &shape.Shape{Kind: jsonv.String, OneOf: []string{"approval", "result"}}},
			{Name: "status", Shape: &shape.Shape{
				Kind: jsonv.String, OneOf: []string{InputStreaming, InputAvailable, OutputAvailable, OutputError},
			}},
		}}},
		{Tag: Activity, Shape: &shape.Shape{Open: true, Shared: anyPart, Fields: []shape.Field{
			{Name: "activityType", Shape: &shape.Text, Need: shape.Required},
			{Name: "content", Shape: &shape.Any, Need: shape.Required},
		}}},
		{Tag: Custom, Shape: &shape.Shape{Open: true, Shared: anyPart, Fields: []shape.Field{
			{Name: "name", Shape: &shape.Text, Need: shape.Required},
		}}},
		{Tag: File, Shape: &shape.Shape{Open: true, Shared: anyPart, Fields: []shape.Field{
			{Name: "source", Shape: protocol.Source, Need: shape.Required},
			{Name: "contentId", Shape: &shape.Text},
			{Name: "metadata", Shape: &shape.Any},
			{Name: "kind", Need: shape.Required, Shape: &shape.Shape{
				Kind: jsonv.String, OneOf: []string{"image", "audio", "video", "document"},
			}},
		}}},
	}}}
)

// InterruptList is what a step's stored interrupts must look like.
var InterruptList = &shape.Shape{Kind: jsonv.Array, Item: &shape.Shape{
	Kind: jsonv.Object, Shared: protocol.Interrupt.Fields, Fields: []shape.Field{{Name: "answer", Shape: protocol.ResumeEntry}, {Name: "forCall", Shape: &shape.Flag}},
}}
