package history

import (
	"github.com/agui-wasm/agui-wasm/core/internal/fault"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
)

// readItem takes apart an AG-UI message that has been cleaned. It uses up its argument.
func readItem(message *jsonv.Value) *Item {
	it := &Item{ID: message.Take("id").Str(), Role: message.Take("role").Str(), index: detached}
	content, calls := message.Take("content"), message.Take("toolCalls")
	switch it.Role {
	case Tool:
		if it.Result = content; content == nil {
			it.Result = jsonv.NewString("")
		}
	case Activity:
		if content == nil {
			content = jsonv.NewObject()
		}
		it.addPart(NewActivity(message.Take("activityType"), content))
	case Reasoning:
		it.readContent(Reasoning, content)
	default:
		it.readContent(Text, content)
	}
	for _, call := range calls.Members() {
		it.addPart(readCall(call.Value))
	}
	if it.Role == Assistant {
		it.HasContent, it.HasCalls = content != nil && len(content.Text()) == 0, calls != nil && calls.Len() == 0
	}
	if message.Len() > 0 {
		it.Fields = message
	}
	if owner := message.Get("subagentRunId"); owner != nil {
		for _, p := range it.Parts {
			p.Fields = With(p.Fields, "subagentRunId", owner)
		}
	}
	return it
}

// NewActivity returns an activity part.
func NewActivity(activityType, content *jsonv.Value) *Part {
	p := NewPart(Activity, "", "")
	p.Fields = jsonv.NewObject().Set("activityType", jsonv.Raw(jsonv.String, activityType.Text())).Set("content", content)
	return p
}

func (it *Item) readContent(textType string, content *jsonv.Value) {
	if content.Kind() == jsonv.String && len(content.Text()) > 0 {
		it.addPart(NewPart(textType, "", Done)).Text = content.Text()
	}
	it.list = content.Kind() == jsonv.Array
	for _, member := range content.Members() {
		item, p := member.Value, NewPart(File, "", "")
		if item.GetStr("type") != Text {
			p.Fields = jsonv.NewObject().Set("kind", item.Get("type")).Set("source", item.Get("source"))
		} else if p.Type, p.Status, p.Text = Text, Done, item.Get("text").Text(); len(p.Text) == 0 {
			continue
		}
		p.Fields = With(With(p.Fields, "contentId", item.Get("id")), "metadata", item.Get("metadata"))
		it.addPart(p)
	}
}

func readCall(call *jsonv.Value) *Part {
	function := call.Take("function")
	p := NewPart(ToolCall, call.Take("id").Str(), InputAvailable)
	p.Name, p.Text = function.GetStr("name"), function.Get("arguments").Text()
	p.Args = argsOrEmpty(p.Text)
	if call.Set("type", nil).Len() > 0 {
		p.Fields = call
	}
	return p
}

// ParseArgs parses a call's escaped argument text. Blank text is an empty object.
func ParseArgs(escaped []byte) (*jsonv.Value, *fault.Error) {
	text := jsonv.Unescape(escaped, nil)
	if jsonv.SkipSpace(text, 0) == len(text) {
		return jsonv.NewObject(), nil
	}
	return jsonv.Parse(text)
}

func argsOrEmpty(escaped []byte) *jsonv.Value {
	if args, err := ParseArgs(escaped); err == nil {
		return args
	}
	return jsonv.NewObject()
}

// stepOf returns a step that is the one item it, which is not the assistant's.
func stepOf(it *Item) *Step {
	if it.Role == Tool && it.Parts == nil {
		it.readContent(Text, it.Result)
	}
	s := NewStep(it.Role, Done)
	s.take(it)
	return s
}

func (s *Step) take(it *Item) {
	s.addItem(it)
	for _, p := range it.Parts {
		s.addPart(p)
	}
}
