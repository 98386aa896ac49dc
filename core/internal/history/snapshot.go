package history

import (
	"math"
	"slices"

	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
)

// Snapshot is a server's statement of the whole history.
type Snapshot struct {
	// Messages are cleaned AG-UI messages. Merging uses them up.
	Messages *jsonv.Value
	// OnlyAdd takes the messages that are new and changes no others, as for the echo of a request.
	OnlyAdd bool
	// Partial is set if it may begin later than the thread does.
	Partial bool
	// KeepOrder leaves known messages where they stand, as the specification has it.
	KeepOrder bool
	// ActivityTypes lists the activity types that the snapshot speaks for. Null means all.
	ActivityTypes *jsonv.Value
	// IsFrontend names the tools whose answers are the app's, even if they were loaded.
	IsFrontend func(name string) bool
}

// merger is a snapshot on its way in. While it works, an item or call and its statement are each other's twin.
// An item that is stated just as we hold it, as most are, stands for its statement and is its own twin.
type merger struct {
	*History
	Snapshot
	stated []*Item
	loose  []*Item // results for calls that we hold and the snapshot omits
	spared map[*Item]bool

	hasReasoning, hasActivity, hasNewInput bool
}

// Merge brings the path in line with a snapshot that the live step's response has brought.
func (h *History) Merge(snapshot Snapshot) {
	if snapshot.OnlyAdd && h.knowsAll(snapshot.Messages) {
		return
	}
	m := merger{History: h, Snapshot: snapshot, spared: map[*Item]bool{}}
	m.read()
	m.matchByText()
	m.matchCalls()
	for _, s := range h.Path {
		if !m.Partial || slices.ContainsFunc(s.Items, func(it *Item) bool { return it.twin != nil }) {
			break
		}
		for _, it := range s.Items {
			m.spared[it] = true
		}
	}
	for _, it := range m.stated {
		switch {
		case it.twin == it:
		case it.twin == nil || !it.twin.equals(it):
			it.detach()
		default:
			it.detachAnswers()
		}
	}
	sequence := m.sequence()
	h.rebuild(h.log.Diff, func() []*Step { return m.apply(sequence) })
}

func (h *History) knowsAll(messages *jsonv.Value) bool {
	for _, member := range messages.Members() {
		message := member.Value
		if id := message.GetStr("id"); h.items[id] == nil && !h.added[id] && !h.IsStandIn(message.GetStr("toolCallId"), message.Get("content")) {
			return false
		}
	}
	return true
}

// read matches the snapshot's messages by id, and gives its results to their calls.
func (m *merger) read() {
	var turn turnContents
	items := make([]*Item, 0, m.Messages.Len())
	m.stated = make([]*Item, 0, m.Messages.Len())
	pr, added, others := m.newPairer(), m.addedDigests(), m.otherBranches()
	for i, member := range m.Messages.Members() {
		held := m.items[member.Value.GetStr("id")]
		it := held
		if !held.isStatedAs(member.Value) || turn.items[held.ID] != nil {
			it = readItem(m.withKnownFiles(member.Value))
		}
		if it.Role == Tool && m.IsStandIn(it.Fields.GetStr("toolCallId"), it.Result) {
			continue
		}
		if others.hold(it, held, i == m.Messages.Len()-1) {
			m.spared[held] = true
		} else if (held != nil || !m.added[it.ID] && (len(added) == 0 || !added[it.digest()])) && !turn.repeats(it) {
			pr.add(it)
			if items = append(items, it); it == held {
				it.twin = it
			}
		}
	}
	for _, it := range items {
		m.hasReasoning, m.hasActivity = m.hasReasoning || it.Role == Reasoning, m.hasActivity || it.Role == Activity
		if it.Role == Tool {
			id := it.Fields.GetStr("toolCallId")
			if _, stated := pr.open[id]; stated {
				continue
			} else if m.calls[id] != nil {
				m.loose = append(m.loose, it.detach())
				continue
			}
		}
		if it.twin == it {
			m.stated = append(m.stated, it)
			continue
		}
		// An id that the server has used twice may mean either message, so the text decides first.
		if held := m.items[it.ID]; held != nil && (jsonv.SameString(held.Text(), it.Text()) || m.items[it.ID+"-2"] == nil) {
			m.matchByID(it)
		}
		m.stated = append(m.stated, it)
	}
}

// isStatedAs reports whether an item that has no statement yet is one text, and a message says just that.
func (it *Item) isStatedAs(message *jsonv.Value) bool {
	if it == nil || it.twin != nil || message.Len() != 3 || len(it.Parts) != 1 || it.Fields != nil || it.list || it.HasCalls || it.Role == Tool {
		return false
	}
	p, content := it.Parts[0], message.Get("content")
	return p.Type == Text && content.Kind() == jsonv.String && jsonv.SameKey(message.GetStr("role"), it.Role) && jsonv.SameString(p.Text, content.Text())
}

func (m *merger) matchByID(it *Item) {
	if held := m.items[it.ID]; held != nil && held.twin == nil && held.Call == nil && held.Role == it.Role {
		held.twin, it.twin = it, held
	}
}

// branches tells the messages of other branches in the snapshot of a server that keeps them all in one list.
type branches struct {
	questions map[string]bool // the ids of user messages that only other branches were asked under
	replies   map[string]bool // the ids of other items, each behind that of its question
	question  string
}

func (m *merger) otherBranches() branches {
	b := branches{questions: map[string]bool{}, replies: map[string]bool{}}
	var note func(line []*Step, question string)
	note = func(line []*Step, question string) {
		for _, s := range line {
			if s.Fork != nil {
				for _, other := range s.Fork.Lines {
					note(other, question)
				}
			}
			if s.AskedAs != "" {
				question = s.AskedAs
				b.questions[question] = m.items[question] == nil
			}
			if s.own != nil && s.Role == User {
				question = s.own.ID
			}
			if !s.Held() {
				b.questions[question] = m.items[question] == nil && question != ""
				eachItem([]*Step{s}, func(it *Item) { b.replies[question+" "+it.ID] = true })
			}
		}
	}
	note(m.Path, "")
	return b
}

// hold reports whether the next message is another branch's: it follows that branch's question, or is
// the reply that was left behind by a retry. If nothing follows such a reply, it is the retry's own.
func (b *branches) hold(it, held *Item, last bool) bool {
	if len(b.questions) == 0 {
		return false
	}
	if it.Role == User {
		b.question = it.ID
	}
	return b.questions[b.question] && (held == nil || held.home().Status != Streaming) || held == nil && !last && b.replies[b.question+" "+it.ID]
}

// turnContents is what a snapshot has listed since its last user message.
type turnContents struct {
	items map[string]*Item
	own   []*Item // those that are their own twins, which enter items only if another comes
	calls map[string]*Part
}

// repeats removes from it the calls that have been listed already, and reports whether it is nothing but a repeat.
func (t *turnContents) repeats(it *Item) bool {
	if it.Role == User && it.Step != nil {
		t.clear()
	}
	if it.Step != nil {
		t.own = append(t.own, it)
		return false
	}
	if t.items == nil {
		t.items = map[string]*Item{}
	}
	for _, own := range t.own {
		t.items[own.ID] = own
	}
	t.own = t.own[:0]
	parts, dropped := it.Parts[:0], false
	for _, p := range it.Parts {
		if p.Type == ToolCall {
			if first := t.calls[p.ID]; first != nil && first.Name == p.Name && jsonv.Equal(first.Args, p.Args) {
				dropped = true
				continue
			}
			if t.calls == nil {
				t.calls = map[string]*Part{}
			}
			t.calls[p.ID] = p
		}
		parts = append(parts, p)
	}
	it.Parts = parts
	first := t.items[it.ID]
	if dropped && len(parts) == 0 ||
		first != nil && it.ID != "" && first.Role == it.Role && it.Role != Tool && it.calls() == nil && jsonv.SameString(first.Text(), it.Text()) {
		return true
	}
	if it.Role == User {
		t.clear()
	}
	t.items[it.ID] = it
	return false
}

func (t *turnContents) clear() {
	if t.own = t.own[:0]; len(t.items) > 0 {
		clear(t.items)
		clear(t.calls)
	}
}

// matchByText finds the messages that the server has given other ids.
func (m *merger) matchByText() {
	key := func(it *Item) int {
		if len(it.Text()) == 0 {
			return 0
		}
		return jsonv.Digest(jsonv.Appended(jsonv.Appended(nil, jsonv.NewString(it.Role)), jsonv.Raw(jsonv.String, it.Text())))
	}
	var omitted map[int][]*Item
	longest := 0 // that one of those could be stated as, which spares most digests of a history that is new to us
	for _, it := range m.stated {
		if it.twin != nil {
			continue
		}
		if omitted == nil {
			omitted = map[int][]*Item{}
			eachItem(m.Path[:m.End()], func(held *Item) {
				if held.twin == nil && held.Call == nil && !held.trimmed && !m.spared[held] {
					sentAs := held.Step.Rewritten.Get(held.ID)
					if longest = max(longest, len(held.Text())*len(`\u0000`)); sentAs != nil {
						longest = math.MaxInt
					}
					text := sentAs.Int(key(held))
					omitted[text] = append(omitted[text], held)
				}
			})
		}
		if len(it.Text()) > longest {
			continue
		}
		if text := key(it); text != 0 && len(omitted[text]) > 0 {
			it.twin, omitted[text] = omitted[text][0], omitted[text][1:]
			it.twin.twin = it
		}
	}
	for _, it := range m.stated {
		if it.twin == nil {
			m.matchByID(it)
		}
		m.hasNewInput = m.hasNewInput || it.twin == nil && it.Role == User
	}
}

// matchCalls finds our calls by their ids, wherever the snapshot has put them.
func (m *merger) matchCalls() {
	for _, it := range m.stated {
		if it.twin == it {
			continue
		}
		for _, call := range it.calls() {
			var held *Part
			for p := m.calls[call.ID]; p != nil; p = p.previous {
				// A call that its own message states is not that of another message with the same id.
				if own := p.Item.twin; own != nil && own != it && slices.ContainsFunc(own.Parts, func(other *Part) bool { return other.ID == p.ID }) {
					continue
				}
				if p.twin == nil && (!p.Item.trimmed || p.Item.twin == it) && !m.spared[p.Item] && (held == nil || held.Item != it.twin || p.Item == it.twin) {
					held = p
				}
			}
			if held == nil {
				continue
			}
			if call.twin, held.twin = held, call; it.twin == nil && held.Item.twin == nil {
				it.twin, held.Item.twin = held.Item, it
			}
		}
	}
}

// outlasts reports whether a call that the snapshot omits stays, as the server cannot know better than we do.
func (p *Part) outlasts() bool {
	inProgress := p.Status == InputStreaming || p.Recent && p.Dispatched || p.Dispatched && p.Task != 0 || p.Pending() != ""
	return p.Type == ToolCall && p.twin == nil && (inProgress || !p.Whole())
}

// survives reports whether an item stays although the snapshot omits it.
func (m *merger) survives(it *Item) bool {
	switch {
	case it.Open || it.trimmed || it.isCustom() || m.spared[it] || it.Role == User && !m.hasNewInput && m.isQuestion(it.Step):
		return true
	case it.Role == Reasoning:
		return !m.hasReasoning
	case it.Role == Activity && len(it.Parts) > 0:
		for _, member := range m.ActivityTypes.Members() {
			if jsonv.Equal(member.Value, it.Parts[0].Fields.Get("activityType")) {
				return false
			}
		}
		return m.ActivityTypes.Kind() == jsonv.Array || m.ActivityTypes.Kind() != jsonv.Null && !m.hasActivity
	}
	for _, p := range it.Parts {
		if p.outlasts() {
			return true
		}
	}
	return false
}

// isQuestion reports whether s is one of the user messages that the current turn answers.
func (h *History) isQuestion(s *Step) bool {
	for other := h.question; other != nil && other.Role == User; other = other.ShownBefore() {
		if other == s {
			return true
		}
	}
	return false
}

// sequence returns the items in their new order: ours where we hold them, and else the snapshot's.
func (m *merger) sequence() []*Item {
	var head, tail []*Item
	var previous *Item
	before, after := map[*Item][]*Item{}, map[*Item][]*Item{}
	for _, s := range m.Path[:m.End()] {
		// Omitted items stay in front of the next one of their step that is stated, or else behind the last.
		var omitted []*Item
		for _, it := range s.Items {
			switch {
			case m.OnlyAdd || m.KeepOrder && (it.twin != nil || m.survives(it)):
				head = append(head, it)
			case it.twin != nil:
				if previous = it; omitted != nil {
					before[it], omitted = omitted, nil
				}
			case m.survives(it):
				omitted = append(omitted, it)
			}
		}
		for _, it := range omitted {
			switch {
			case s == m.Live && (it.Role == Assistant || it.Open):
				tail = append(tail, it)
			case previous == nil:
				head = append(head, it)
			default:
				after[previous] = append(after[previous], it)
			}
		}
	}
	sequence := slices.Grow(head, len(m.stated))
	for _, it := range m.stated {
		switch held := it.twin; {
		case held == nil && (!m.OnlyAdd || it.homeOfCalls() == nil):
			sequence = append(sequence, it)
		case held == nil || m.OnlyAdd || m.KeepOrder || held.Step.Status == Queued:
		case len(before)+len(after) == 0:
			sequence = append(sequence, held)
		default:
			sequence = append(append(append(sequence, before[held]...), held), after[held]...)
		}
	}
	return append(sequence, tail...)
}

// homeOfCalls returns the step in which we hold a call of a stated item, or nil.
func (it *Item) homeOfCalls() *Step {
	for _, p := range it.Parts {
		if p.twin != nil {
			return p.twin.Step()
		}
	}
	return nil
}
