package history

import (
	"slices"

	"github.com/agui-wasm/agui-wasm/core/internal/change"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
)

// This file has the changes of a run, none of which reads the whole conversation.

// NewInput returns a queued step for a user message in AG-UI form or, if that is nil, for a run without one.
func NewInput(message *jsonv.Value) *Step {
	s := NewStep(User, Queued)
	if message != nil {
		s.take(readItem(message))
	}
	return s
}

// Insert puts a step on the path.
func (h *History) Insert(s *Step, at int) {
	h.Path = slices.Insert(h.Path, at, s)
	for i := at; i < len(h.Path); i++ {
		h.Path[i].index = i
	}
	h.register(s)
	if at+1 < len(h.Path) {
		h.plant(h.Path[at+1])
	}
	if s.Shows() {
		h.publish(s)
	} else {
		h.annotate(at)
	}
}

// SetStepStatus changes a step's status.
func (h *History) SetStepStatus(s *Step, status string) { h.SetStatuses([]*Step{s}, status) }

// SetStatuses does so for steps in the order of the path.
func (h *History) SetStatuses(steps []*Step, status string) {
	var first *Step
	for _, s := range steps {
		if s.Status == status {
			continue
		}
		h.showFact(s, "status", jsonv.NewString(status))
		if s.Status = status; !s.Shows() || s.Fields.Get("status") != nil {
			h.Changed(s)
		}
		if s.Role == User && s.Shows() {
			h.question = s
		}
		if first == nil && s.Held() {
			first = s
		}
	}
	if first != nil && !h.rebuilding {
		h.annotate(first.index)
	}
}

// SetStepField changes one of a step's Fields. A nil value removes it.
func (h *History) SetStepField(s *Step, key string, value *jsonv.Value) {
	h.show(s, value, change.Key(key))
	s.Fields = With(s.Fields, key, value)
}

// AddItem starts an AG-UI message of the current response. Its id must be fresh.
func (h *History) AddItem(it *Item) *Item {
	if it.assistantSide() {
		h.addItemTo(h.Live, it)
		return it
	}
	s := stepOf(it)
	s.Response = h.Live.Response
	h.Insert(s, h.End())
	h.Insert(h.nextLive(), h.End())
	return it
}

// nextLive ends the live step, as the response has put another behind it, and returns its successor.
func (h *History) nextLive() *Step {
	last, next := h.Live, NewStep(Assistant, Streaming)
	next.Response, next.Params = last.Response, last.Params
	next.Fields = With(With(nil, "createdAt", last.Fields.Get("createdAt")), "runId", last.Fields.Get("runId"))
	if !last.Shows() {
		items := last.Items
		last.fill(nil, nil)
		for _, it := range items {
			delete(h.items, it.ID)
		}
		next.fill(items, nil)
	}
	h.SetStepStatus(last, Done)
	h.Live = next
	return next
}

// EndResponse lets go of the live step. If that has no message, the one before it keeps what a server may need.
func (h *History) EndResponse(status string) {
	live := h.Live
	h.overlong = false
	h.SetStepStatus(live, status)
	if h.Live = nil; !live.Shows() {
		items := live.Items
		live.fill(nil, nil)
		for _, it := range items {
			delete(h.items, it.ID)
			if keeper := live.ShownBefore(); keeper != nil && it.worthKeeping() {
				h.addItemTo(keeper, it)
			}
		}
	}
}

// ShownBefore returns the last step before it that has a message, or nil.
func (s *Step) ShownBefore() *Step {
	for s = s.parent; s != nil && !s.Shows(); {
		s = s.parent
	}
	return s
}

func (it *Item) worthKeeping() bool { return it.Role == Tool || it.Fields.Get("encryptedValue") != nil }

func (h *History) addItemTo(s *Step, it *Item) {
	s.addItem(it)
	h.registerItem(it)
	if s.row == detached {
		return
	}
	if position := len(s.listed()) - 1; position == 0 {
		it.writeEntry(h.log.Start(change.OpSet, rowPath(s, change.Key("wire"))).Open('[')).Close(']').Close(']')
	} else {
		it.writeEntry(h.log.Start(change.OpSet, rowPath(s, change.Key("wire"), change.Index(position)))).Close(']')
	}
	if it == s.own {
		for _, field := range it.Fields.Members() {
			h.show(s, field.Value, change.Key(field.Key))
		}
	}
}

// Rename gives an item of the live step a fresh id, so that another can have the one it has.
func (h *History) Rename(it *Item) {
	fresh := h.FreshID(it.ID + "-" + it.Role)
	delete(h.items, it.ID)
	it.ID, h.items[fresh] = fresh, it
	id := jsonv.NewString(fresh)
	h.showEntry(it, "id", id)
	for _, p := range it.Parts {
		h.showPart(p, "messageId", id)
	}
}

func (h *History) showEntry(it *Item, key string, value *jsonv.Value) {
	h.show(it.Step, value, append(it.entryPath(), change.Key(key))...)
}

// entryPath leads from an item's message to its entry in "wire".
func (it *Item) entryPath() change.Path {
	return append(make(change.Path, 0, 4), change.Key("wire"), change.Index(it.index-len(it.Step.Items)+len(it.Step.listed())))
}

// SetField changes one of an item's Fields.
func (h *History) SetField(it *Item, key string, value *jsonv.Value) {
	before := it.Fields.Get(key)
	switch {
	case jsonv.SameText(before, value):
		return
	case it.Step == nil:
		defer h.ShowAnswer(it.Call)
	case it == it.Step.own:
		h.show(it.Step, value, change.Key(key))
	default:
		h.showEntry(it, key, value)
	}
	h.Size += value.Size() - before.Size()
	it.Fields = With(it.Fields, key, value)
}

// AddPart appends a part to an item and to its step, which it publishes if need be. Text follows through Extend.
func (h *History) AddPart(it *Item, p *Part) *Part {
	s := it.Step
	s.addPart(it.addPart(p))
	h.registerPart(p)
	if s.row == detached {
		h.registerMessage(s)
		h.publish(s)
		return p
	}
	p.write(h.log.Start(change.OpSet, rowPath(s, change.Key("parts"), change.Index(p.index)))).Close(']')
	return p
}

// Room for a short answer, so that its first tokens do not each move it.
const firstTextSize = 256

// Extend adds escaped text to a part. This is the path of every token.
func (h *History) Extend(p *Part, escaped []byte) {
	if p.Text == nil {
		p.Text = make([]byte, 0, firstTextSize)
	}
	p.Text = append(p.Text, escaped...)
	h.Size += len(escaped)
	h.overlong = h.overlong || len(p.Text) > maxText
	if !h.log.ContinueText(p, escaped) {
		h.startText(p, escaped)
	}
}

func (h *History) startText(p *Part, escaped []byte) {
	s, path := p.Item.Step, p.Path(textKey(p.Type))
	if p.Type == ToolCall { // its parsed arguments change too, so there is no run of appends to gather
		h.Size += len(escaped)
		h.log.Append(path[:], escaped)
		return
	}
	own, content := append(change.Path(nil), path[:]...), rowPath(s, change.Key("content"))
	switch {
	case p.Type == Reasoning:
		h.log.StartText(p, escaped, own)
	case p == s.lastText:
		h.log.StartText(p, escaped, own, content)
	default:
		h.log.Append(own, escaped)
		h.log.Join(content)
	}
}

func (h *History) showPart(p *Part, key string, value *jsonv.Value) {
	h.showInPart(p, value, change.Key("parts"), change.Index(p.index), change.Key(key))
}

func (h *History) showInPart(p *Part, value *jsonv.Value, path ...change.Step) {
	if p.Held() {
		h.show(p.Item.Step, value, path...)
		p.changed, h.pending.stale = true, h.pending.stale || p.Fields.Get("pending") != nil
	}
}

// Set changes one of a part's Fields. A nil value removes it.
func (h *History) Set(p *Part, key string, value *jsonv.Value) {
	before := p.Fields.Get(key)
	if jsonv.SameText(before, value) {
		return
	}
	if key == "pending" && before == nil && p.Held() {
		h.addPending(p)
	}
	if key == "pending" && value == nil {
		h.pending.settled, p.changed = true, true
	}
	h.showPart(p, key, value)
	h.Size += value.Size() - before.Size()
	p.Fields = With(p.Fields, key, value)
}

// SetStatus changes a part's status.
func (h *History) SetStatus(p *Part, status string) {
	if p.Status != status {
		h.showPart(p, "status", jsonv.NewString(status))
		p.Status = status
	}
}

// SetArgs replaces a call's parsed arguments.
func (h *History) SetArgs(p *Part, args *jsonv.Value) {
	h.showPart(p, "args", args)
	p.Args = args
}

// Fail ends a call with an error that is not its answer.
func (h *History) Fail(p *Part, message string) {
	h.Set(p, "pending", nil)
	h.Set(p, "error", jsonv.NewString(message))
	h.SetStatus(p, OutputError)
}
