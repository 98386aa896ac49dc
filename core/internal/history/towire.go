package history

import "github.com/agui-wasm/agui-wasm/core/internal/jsonv"

// eachItem visits the AG-UI messages of some steps in order: each answer directly behind the message with its call.
func eachItem(steps []*Step, visit func(*Item)) {
	for _, s := range steps {
		for _, it := range s.Items {
			visit(it)
			for _, call := range answeredAmong(it.Parts) {
				visit(call.Answer)
			}
		}
	}
}

func answeredAmong(parts []*Part) (calls []*Part) {
	for _, p := range parts {
		if p.Answer != nil {
			calls = inArrivalOrder(append(calls, p))
		}
	}
	return calls
}

// WriteWires writes the history as AG-UI messages, with no repair.
func (h *History) WriteWires(out *jsonv.Writer) *jsonv.Writer { return writeWires(out, h.Path) }

func writeWires(out *jsonv.Writer, steps []*Step) *jsonv.Writer {
	out.Open('[')
	eachItem(steps, func(it *Item) {
		if it.isCustom() {
			return
		}
		it.open(out)
		if calls := it.calls(); calls != nil || it.HasCalls {
			out.Key("toolCalls").Open('[')
			for _, call := range calls {
				call.writeCall(out, call.Text)
			}
			out.Close(']')
		}
		out.Close('}')
	})
	return out.Close(']')
}

func (it *Item) isCustom() bool { return len(it.Parts) > 0 && it.Parts[0].Type == Custom }

func (it *Item) calls() []*Part {
	var calls []*Part
	for _, p := range it.Parts {
		if p.Type == ToolCall {
			calls = append(calls, p)
		}
	}
	return calls
}

// open writes all of an AG-UI message but its calls, and leaves the object open.
func (it *Item) open(out *jsonv.Writer) {
	if it.verbatim != nil {
		out.Open('{').StrField("id", it.ID).Members(it.verbatim)
		return
	}
	out.Open('{').StrField("id", it.ID).StrField("role", it.Role).Members(it.Fields)
	switch it.Role {
	case Tool:
		out.Field("content", it.Result)
	case Reasoning:
		out.Key("content").Escaped(textOf(it.Parts, Reasoning))
	case Activity:
		for _, p := range it.Parts {
			out.Field("activityType", p.Fields.Get("activityType")).Field("content", p.Fields.Get("content"))
		}
	case Assistant:
		if text := textOf(it.Parts, Text); len(text) > 0 || it.HasContent {
			out.Key("content").Escaped(text)
		}
	default:
		it.writeContent(out.Key("content"))
	}
}

// writeContent writes what a user, system or tool message says: a string, or a list of content parts.
func (it *Item) writeContent(out *jsonv.Writer) {
	list := it.list
	for _, p := range it.Parts {
		list = list || p.Type == File
	}
	if !list || it.Role != User && it.Role != Tool {
		out.Escaped(textOf(it.Parts, Text))
		return
	}
	out.Open('[')
	for _, p := range it.Parts {
		switch p.Type {
		case Text:
			out.Open('{').StrField("type", Text).Key("text").Escaped(p.Text)
		case File:
			out.Open('{').Field("type", p.Fields.Get("kind")).Field("source", p.Fields.Get("source"))
		default:
			continue
		}
		out.Field("id", p.Fields.Get("contentId")).Field("metadata", p.Fields.Get("metadata")).Close('}')
	}
	out.Close(']')
}

var callFields = [...]string{"metadata", "encryptedValue", "encryptedValueType"}

func (p *Part) writeCall(out *jsonv.Writer, arguments []byte) {
	out.Open('{').StrField("id", p.ID).StrField("type", "function")
	out.Key("function").Open('{').StrField("name", p.Name).Key("arguments").Escaped(arguments).Close('}')
	for _, key := range callFields {
		out.Field(key, p.Fields.Get(key))
	}
	out.Close('}')
}
