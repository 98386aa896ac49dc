package history

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/agui-wasm/agui-wasm/core/internal/fault"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
	"github.com/agui-wasm/agui-wasm/core/internal/protocol"
	"github.com/agui-wasm/agui-wasm/core/internal/shape"
)

// reader turns a list from the app, of our messages, AG-UI's or both, into steps.
type reader struct {
	*History
	steps   []*Step
	cleaner shape.Cleaner
	open    *Step // the response that AG-UI messages are being gathered in
}

// Read returns the steps of a list of messages, for Open or Load. It does not change h.
func (h *History) Read(list *jsonv.Value) ([]*Step, *fault.Error) {
	return h.ReadList(List{Messages: list})
}

// ReadList is Read for a list that may stand for steps of the path, which it returns as they are.
func (h *History) ReadList(l List) ([]*Step, *fault.Error) {
	list := l.Messages
	if list.Kind() != jsonv.Array {
		return nil, fault.Invalid("messages must be an array")
	}
	r := reader{History: h, cleaner: shape.ForApp(), steps: make([]*Step, 0, list.Len()+2)}
	for i, member := range list.Members() {
		if member.Value != nil {
			if err := r.readMessage(member.Value); err != nil {
				err.Message = "messages/" + strconv.Itoa(i) + err.Message
				return nil, err
			}
		} else if l.rows[i].Held() {
			r.steps, r.open = append(r.steps, l.rows[i]), nil
		}
	}
	pr := h.newPairer()
	for _, s := range r.steps {
		for _, it := range s.Items {
			if !s.Held() || it.Role == User {
				pr.add(it)
			}
		}
	}
	return r.withoutAnswers(), nil
}

// numberAnswers counts a step's answers from 1, so that its message does not depend on what was read with it.
func (s *Step) numberAnswers() {
	calls := answeredAmong(s.Parts)
	for i := 0; i < len(calls) && calls[0].Fields.Get("answerOrder") == nil; i++ {
		calls[i].Answer.order = i + 1
	}
}

// withoutAnswers returns the steps less what is now stored on calls, and less responses with nothing to show.
func (r *reader) withoutAnswers() []*Step {
	kept := r.steps[:0]
	for _, s := range r.steps {
		if s.Held() {
			kept = append(kept, s)
			continue
		}
		s.numberAnswers()
		items := s.Items
		stays := s.Shows() && (s.Role != Tool || s.own.Call == nil)
		if stays {
			if kept = append(kept, s); !slices.ContainsFunc(items, func(it *Item) bool { return it.Call != nil }) {
				continue
			}
		}
		s.Items = nil
		for _, it := range items {
			switch {
			case it == s.own && s.Role == Tool && it.Call != nil:
				s.Items = []*Item{it}
			case it.Call != nil:
				it.Step = nil
			case stays || it.worthKeeping() && len(kept) > 0:
				kept[len(kept)-1].addItem(it)
			}
		}
	}
	return kept
}

// readMessage returns an error that goes on from the message's name.
func (r *reader) readMessage(message *jsonv.Value) *fault.Error {
	parts, entries := takeList(message, "parts"), takeList(message, "wire")
	multipart, orphan, wireID := message.Take("multipart").IsTrue(), message.Take("orphan").IsTrue(), message.Take("wireId").Str()
	var fields *jsonv.Value
	isOurs := parts != nil || entries != nil
	if known := protocol.FieldsOf(message.GetStr("role")); known != nil {
		for _, field := range message.Members() {
			if field.Key == "status" && field.Value.Str() == Done || field.Key == "extraInfo" && string(field.Value.Text()) == "{}" {
				isOurs = isOurs || field.Key == "extraInfo" // both are what a message shows anyway
			} else if known.Field(field.Key) == nil {
				fields = With(fields, field.Key, field.Value)
			}
		}
	}
	if err := r.check(message, protocol.Message, ""); err != nil {
		return err
	}
	content := message.Get("content")
	it := readItem(message)
	if !isOurs && fields.Get("extraInfo") == nil || it.Role == Reasoning || it.Role == Activity {
		if r.gather(it); it.Step.Fields == nil && (it.Step.own == it || len(it.Step.Items) == 1) {
			it.Step.takeFields(fields)
		}
		return nil
	}
	s := NewStep(it.Role, Done)
	s.ID, it.orphan = it.ID, orphan
	s.takeFields(fields)
	if parts.Len() > 0 || entries != nil || parts != nil && parts.Kind() != jsonv.Array {
		if err := r.assemble(s, it, parts, entries); err != nil {
			return err
		}
		r.honourEditedContent(s, content)
	} else {
		if it.Role == Tool {
			it.readContent(Text, it.Result)
		}
		s.take(it)
	}
	if it.list = (it.list || multipart) && it.Role != Assistant; wireID != "" {
		it.ID = wireID
	}
	if it.Role == Tool {
		var result jsonv.Writer
		it.writeContent(&result)
		it.Result, _ = jsonv.Parser{Depth: 2 * jsonv.MaxDepth}.Parse(result.Bytes)
	}
	r.steps, r.open = append(r.steps, s), nil
	return nil
}

func (r *reader) check(v *jsonv.Value, s *shape.Shape, name string) *fault.Error {
	_, err := r.cleaner.Clean(v, s, name)
	return err
}

// gather puts the AG-UI messages that one response would have brought in one step.
func (r *reader) gather(it *Item) {
	if !it.assistantSide() || it.Role == Tool && r.open == nil {
		r.steps, r.open = append(r.steps, stepOf(it)), nil
		return
	}
	if r.open == nil || !it.goesOn(r.open.Items) {
		r.open = NewStep(Assistant, Done)
		r.steps = append(r.steps, r.open)
	}
	r.open.take(it)
}

// goesOn reports whether the item reads as more of a response, which it does unless that ends in text.
func (it *Item) goesOn(response []*Item) bool {
	last := response[len(response)-1].Parts
	return it.Role == Tool || it.Role == Activity || len(last) == 0 || last[len(last)-1].Type != Text
}

// takeFields tells the values that a message has from us from the app's own under the same names.
func (s *Step) takeFields(fields *jsonv.Value) {
	if info := fields.Get("extraInfo"); info.Kind() == jsonv.Object && info.Len() == 0 { // which every message shows anyway
		fields.Take("extraInfo")
	}
	s.Fields = fields
	if status := fields.GetStr("status"); status == Streaming || status == Done || status == Stopped || status == Failed || status == Queued && s.Role == User {
		s.Status = fields.Take("status").Str()
	}
	if branch := fields.Get("branch"); branch.Len() == 2 && branch.Get("index").Int(-1) >= 0 && branch.Get("count").Int(0) > 1 {
		fields.Take("branch")
	}
	if asked := fields.Get("interrupts"); asked.Len() > 0 && asked.At(0).Get("reason") != nil {
		if cleaned := asked.Clone(); shape.Check(cleaned, InterruptList, "") == nil && jsonv.Equal(cleaned, asked) {
			s.Interrupts = fields.Take("interrupts")
		}
	}
}

func takeList(message *jsonv.Value, key string) *jsonv.Value {
	if list := message.Take(key); list.Kind() != jsonv.Null {
		return list
	}
	return nil
}

// assemble fills a step from its stored parts and "wire" entries. head holds the fields that stood on the message itself.
func (r *reader) assemble(s *Step, head *Item, parts, entries *jsonv.Value) *fault.Error {
	var orphans []bool
	for _, entry := range entries.Members() {
		orphans = append(orphans, entry.Value.Get("orphan").IsTrue())
	}
	if parts != nil {
		if err := r.check(parts, partList, "/parts"); err != nil {
			return err
		}
	}
	if entries != nil {
		if err := r.check(entries, protocol.Messages, "/wire"); err != nil {
			return err
		}
	}
	calls := head.calls()
	head.Parts, head.HasContent = nil, false
	if s.Role != Assistant {
		s.addItem(head)
	}
	byID := map[string]*Item{}
	for i, entry := range entries.Members() {
		it := readEntry(entry.Value)
		if s.addItem(it); it == s.own {
			it.Fields = head.Fields
		}
		it.orphan, byID[it.ID] = orphans[i], it
	}
	for _, member := range parts.Members() {
		stated := member.Value.Take("messageId").Str()
		if p := readPart(member.Value); len(p.Text) > 0 || p.Type != Text && p.Type != Reasoning {
			s.addPart(s.itemFor(p, byID[stated], head).addPart(p))
		}
	}
	for _, call := range calls { // an AG-UI message whose text alone was wrapped in a part
		if !slices.ContainsFunc(s.Parts, func(p *Part) bool { return p.ID == call.ID }) {
			s.addPart(s.itemFor(call, nil, head).addPart(call))
		}
	}
	r.restoreResults(s, entries == nil)
	return nil
}

// readEntry reads what a "wire" member has of an item. A result without content has it in a call's rawResult.
func readEntry(entry *jsonv.Value) *Item {
	stated := entry.Get("content") != nil
	it := readItem(entry)
	if it.Parts = nil; !stated {
		it.Result = nil
	}
	return it
}

// itemFor returns the item that a stored part belongs to. A part that the app wrote names none, and gets one.
func (s *Step) itemFor(p *Part, stated, head *Item) *Item {
	role := Assistant
	switch p.Type {
	case Reasoning:
		role = Reasoning
	case Activity, Custom:
		role = Activity
	}
	switch {
	case s.Role != Assistant:
		return head
	case stated != nil && stated.Role == role && (role != Activity || stated.Parts == nil):
		return stated
	case role == Assistant && s.own == nil:
		s.addItem(head)
		return head
	}
	if last := s.Last(); role == Assistant && last != nil && last.Item.Role == role && (p.Type == ToolCall || last.Type != ToolCall) {
		return last.Item
	}
	it := &Item{ID: s.ID + "-" + strconv.Itoa(len(s.Items)), Role: role}
	s.addItem(it)
	return it
}

// restoreResults gives calls the server's results that were stored on them. Format 1 lists
// results in the message's "wire", and in a message that the app wrote, rawResult is all there is.
func (r *reader) restoreResults(s *Step, handwritten bool) {
	var first map[string]*jsonv.Value
	for _, p := range s.Parts {
		raw := p.Fields.Get("rawResult")
		if p.Type != ToolCall || raw == nil {
			continue
		}
		if first == nil {
			first = map[string]*jsonv.Value{}
		}
		if first[p.ID] == nil {
			first[p.ID] = raw
		}
		entry := p.Fields.Take("wire")
		if entry == nil && handwritten && p.Fields.Get("answerId") == nil {
			entry = jsonv.NewObject().SetStr("id", "result-"+p.ID).SetStr("role", Tool).Set("error", p.Fields.Get("error"))
		}
		if entry.GetStr("role") == Tool {
			answer := readEntry(entry.SetStr("toolCallId", p.ID))
			r.attach(p, answer)
			answer.Result, answer.order = cmp.Or(answer.Result, raw), p.Fields.Get("answerOrder").Int(answer.order)
		}
	}
	for _, it := range s.Items {
		if it.Role == Tool && it.Result == nil {
			it.Result = jsonv.Raw(jsonv.String, first[it.Fields.GetStr("toolCallId")].Text())
		}
	}
}

func readPart(stored *jsonv.Value) *Part {
	p := NewPart(stored.Take("type").Str(), stored.Take("id").Str(), "")
	status := ""
	if key := textKey(p.Type); key != "" {
		p.Text, p.Status, status = stored.Take(key).Text(), Done, stored.Take("status").Str()
	}
	if p.Type == ToolCall {
		p.Name, p.Args, p.Status = stored.Take("name").Str(), stored.Take("args"), status
		if status == "" {
			p.Status = InputAvailable
		}
		if p.Args == nil {
			p.Args = argsOrEmpty(p.Text)
		} else if len(p.Text) == 0 && p.Args.Len() > 0 {
			p.Text = p.Args.Stringify().Text()
		}
	}
	if stored.Len() > 0 {
		p.Fields = stored
	}
	return p
}

// honourEditedContent settles a message whose content and parts disagree, as after {...message, content}.
// The content counts, unless it is what the agent holds, or is empty beside parts that the app wrote.
func (r *reader) honourEditedContent(s *Step, content *jsonv.Value) {
	text, held := content.Text(), r.messages[s.ID]
	switch {
	case content.Kind() != jsonv.String || jsonv.SameString(text, textOf(s.Parts, Text)):
	case held != nil && jsonv.SameString(text, textOf(held.Parts, Text)):
	case len(text) > 0 || strings.Contains(s.lastText.ID, ":"):
		s.setText(text)
	}
}

// setText replaces a step's text parts with one, where the last of them was.
func (s *Step) setText(escaped []byte) {
	kept, parts := s.lastText, slices.Clone(s.Parts)
	if kept == nil {
		kept, s.restated = NewPart(Text, "", Done), true
		head := s.own
		if head == nil {
			head = &Item{ID: s.ID, Role: s.Role}
		}
		if kept.Item = s.itemFor(kept, nil, head); s.Role == Assistant {
			parts = append(parts, kept)
		} else {
			parts = slices.Insert(parts, 0, kept)
		}
	}
	kept.Text = escaped
	s.fill(s.Items, slices.DeleteFunc(parts, func(p *Part) bool { return p.Type == Text && (p != kept || len(escaped) == 0) }))
}

// Edited returns a copy of a user message with other text, to be sent as wireID.
func (s *Step) Edited(escaped []byte, wireID string) *Step {
	edited, it := NewStep(User, Done), &Item{ID: wireID, Role: User, Fields: s.own.Fields.Clone(), list: s.own.list}
	edited.Key, edited.ID, edited.Fields, edited.Params = wireID, s.ID, s.Fields.Clone(), s.Params
	for _, p := range s.Parts {
		it.addPart(&Part{Type: p.Type, ID: p.ID, Status: p.Status, Text: p.Text, Fields: p.Fields.Clone()})
	}
	edited.take(it)
	edited.setText(escaped)
	return edited
}
