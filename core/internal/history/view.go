package history

import (
	"slices"

	"github.com/agui-wasm/agui-wasm/core/internal/change"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
)

// This file writes steps as the messages that the app sees and stores, and keeps the host's copy of them in step.

func rowPath(s *Step, rest ...change.Step) change.Path {
	return append(append(make(change.Path, 0, 5), change.Key("messages"), change.Index(s.row)), rest...)
}

// Path returns where a member of the part lies in the state.
func (p *Part) Path(key string) [5]change.Step {
	return [...]change.Step{
		change.Key("messages"), change.Index(p.Item.Step.row), change.Key("parts"), change.Index(p.index), change.Key(key),
	}
}

// show publishes a member of a message. During a rebuild, it has to come before the step changes.
func (h *History) show(s *Step, value *jsonv.Value, path ...change.Step) {
	if h.rebuilding {
		h.touch(s)
	} else if s.row != detached {
		h.log.Set(rowPath(s, path...), value)
	}
}

// showFact is show for a member that gives way to the app's own of that name.
func (h *History) showFact(s *Step, key string, value *jsonv.Value) {
	if s.Fields.Get(key) == nil {
		h.show(s, value, change.Key(key))
	}
}

// touch notes how a message looks before a rebuild changes it.
func (h *History) touch(s *Step) {
	if h.rebuilding && s != nil && s.row != detached && s.before == nil {
		s.before = s.write(new(jsonv.Writer)).Bytes
		for _, p := range s.Parts {
			p.changed = true
		}
	}
}

// rebuild makes what edit returns the path. edit must touch each step before it changes it.
// differ records how a message that stays has changed.
func (h *History) rebuild(differ func(path change.Path, before, after *jsonv.Value), edit func() []*Step) {
	old := h.rows
	h.rebuilding = true
	h.index(edit())
	h.annotate(0)
	h.rebuilding = false
	for i, s := range old {
		s.row = -2 - i // those that stay get their new positions next
	}
	was := make([]int, len(h.rows))
	for i, s := range h.rows {
		was[i], s.row = -2-s.row, i
	}
	for from, to := 0, 0; from < len(old) || to < len(h.rows); {
		start, removed := to, 0
		for ; from < len(old) && old[from].row < to; from++ {
			removed++
		}
		for to < len(h.rows) && was[to] != from {
			to++
		}
		if removed > 0 || to > start {
			h.splice(start, removed, h.rows[start:to]...)
		}
		if to < len(h.rows) {
			if s := h.rows[to]; s.before != nil {
				differ(rowPath(s), jsonv.Raw(jsonv.Object, s.before), jsonv.Raw(jsonv.Object, s.write(new(jsonv.Writer)).Bytes))
			}
			from, to = from+1, to+1
		}
	}
	for _, s := range old {
		s.row, s.before = max(s.row, detached), nil
	}
}

func (h *History) splice(at, remove int, insert ...*Step) {
	w := h.log.Start(change.OpSplice, change.Path{change.Key("messages"), change.Index(at)}).Open('[').Int(remove)
	for _, s := range insert {
		s.writeWith(w, s.joinsContent())
	}
	w.Close(']').Close(']')
	for i, s := range insert {
		if s.joinsContent() {
			h.log.Join(change.Path{change.Key("messages"), change.Index(at + i), change.Key("content")})
		}
	}
}

// joinsContent reports whether it costs the host less to make a message's content from its parts than to be sent it.
func (s *Step) joinsContent() bool { return s.lastText != nil && len(s.lastText.Text) > 64 }

// spliceRows replaces messages outside a rebuild.
func (h *History) spliceRows(at, remove int, insert ...*Step) {
	for _, s := range h.rows[at : at+remove] {
		s.row = detached
		delete(h.messages, s.ID)
	}
	h.rows = slices.Replace(h.rows, at, at+remove, insert...)
	for i := at; i < len(h.rows); i++ {
		h.rows[i].row = i
	}
	h.splice(at, remove, insert...)
}

// publish gives a step on the path its message.
func (h *History) publish(s *Step) {
	at := len(h.rows)
	for _, later := range h.Path[s.index+1:] {
		if later.row != detached {
			at = min(at, later.row)
		}
	}
	h.annotate(s.index)
	rows := []*Step{s}
	for _, call := range s.answered {
		rows = append(rows, call.Answer.Step)
	}
	h.spliceRows(at, 0, rows...)
}

// Write writes the list of messages.
func (h *History) Write(w *jsonv.Writer) *jsonv.Writer {
	w.Open('[')
	for _, s := range h.rows {
		s.write(w)
	}
	return w.Close(']')
}

// WriteMessages writes the list of the step's message, if it has one, and the app's answers to its calls.
func (s *Step) WriteMessages(w *jsonv.Writer) {
	if w.Open('['); s.Shows() {
		s.write(w)
	}
	for _, call := range s.answered {
		call.Answer.Step.write(w)
	}
	w.Close(']')
}

func (s *Step) write(w *jsonv.Writer) *jsonv.Writer { return s.writeWith(w, false) }

func (s *Step) writeWith(w *jsonv.Writer, emptyContent bool) *jsonv.Writer {
	var content []byte
	if !emptyContent {
		content = textOf(s.Parts, Text)
	}
	w.Open('{').StrField("id", s.ID).StrField("role", s.Role).Key("content").Escaped(content)
	w.Key("parts").Open('[')
	for _, p := range s.Parts {
		p.write(w)
	}
	w.Close(']')
	if s.own != nil {
		w.Members(s.own.Fields).Flag("multipart", s.own.list).Flag("orphan", s.Role == Tool && s.own.Call == nil)
		if s.Role != Assistant && s.own.ID != s.ID {
			w.StrField("wireId", s.own.ID)
		}
	}
	if listed := s.listed(); len(listed) > 0 {
		w.Key("wire").Open('[')
		for _, it := range listed {
			it.writeEntry(w)
		}
		w.Close(']')
	}
	if s.Fields.Get("status") == nil {
		w.StrField("status", s.Status)
	}
	if s.Fields.Get("extraInfo") == nil {
		w.Key("extraInfo").Literal("{}")
	}
	w.Members(s.Fields)
	if s.branch != nil && s.Fields.Get("branch") == nil {
		w.Field("branch", s.branch)
	}
	if s.asked != nil && s.Fields.Get("interrupts") == nil {
		w.Field("interrupts", s.asked)
	}
	return w.Close('}')
}

// listed returns the items in the message's "wire" list, which leaves out one that is the message itself.
func (s *Step) listed() []*Item {
	if s.Role == Assistant {
		return s.Items
	}
	return s.Items[1:]
}

func (it *Item) writeEntry(w *jsonv.Writer) *jsonv.Writer {
	w.Open('{').StrField("id", it.ID).StrField("role", it.Role)
	if it.Step == nil || it != it.Step.own {
		w.Members(it.Fields)
	}
	if it.Role == Tool && (it.Call == nil || it.Result.Kind() != jsonv.String) { // or else rawResult has it
		w.Field("content", it.Result).Flag("orphan", it.Call == nil)
	}
	if it.HasContent {
		w.StrField("content", "")
	}
	if it.HasCalls {
		w.Key("toolCalls").Literal("[]")
	}
	return w.Close('}')
}

func (p *Part) write(w *jsonv.Writer) *jsonv.Writer {
	w.Open('{').StrField("type", p.Type).StrField("id", p.ID)
	if p.Type == ToolCall {
		w.StrField("name", p.Name).Field("args", p.Args)
	}
	if key := textKey(p.Type); key != "" {
		w.Key(key).Escaped(p.Text).StrField("status", p.Status)
	}
	if p.Item.Step.Role == Assistant {
		w.StrField("messageId", p.Item.ID)
	}
	return w.Members(p.Fields).Close('}')
}
