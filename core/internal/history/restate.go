package history

import (
	"slices"
	"strings"

	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
)

// This file is the second half of a merge: it writes the snapshot's content into
// the items and parts that we hold, so that they keep their ids, and regroups them.

// group is the items that a step is about to hold, and the parts of each.
type group struct {
	step  *Step // nil for a new one
	items []*Item
	parts [][]*Part
}

// stepSet holds steps of the path, by their positions.
type stepSet []bool

func (h *History) newStepSet() stepSet { return make(stepSet, len(h.Path)) }

func (set stepSet) has(s *Step) bool { return s.Held() && set[s.index] }

func (set stepSet) add(s *Step) {
	if s.Held() {
		set[s.index] = true
	}
}

func (m *merger) apply(sequence []*Item) []*Step {
	groups := m.withParts(m.regroup(sequence))
	for _, result := range m.loose {
		m.restateAnswer(m.calls[result.Fields.GetStr("toolCallId")], result)
	}
	for _, it := range m.stated {
		if it.twin != nil {
			it.twin.twin = nil
		}
		for _, p := range it.Parts {
			if p.twin != nil {
				p.twin.twin = nil
			}
		}
	}
	kept := m.newStepSet()
	var changed []*group
	for i := range groups {
		g := &groups[i]
		if g.step == nil {
			g.step = NewStep(Assistant, Done)
			if first := g.items[0]; !first.assistantSide() {
				g.step.Role = first.Role
			}
		}
		if kept.add(g.step); !g.holds() {
			m.touch(g.step)
			changed = append(changed, g)
		}
	}
	for _, s := range m.Path[:m.End()] {
		if !kept.has(s) && s.Items != nil {
			m.touch(s)
			s.fill(nil, nil)
		}
	}
	for _, g := range changed {
		g.refill()
	}
	return m.pathOf(groups, kept)
}

// regroup puts each item back in the step that held it, and new items with their neighbours.
func (m *merger) regroup(sequence []*Item) []group {
	groups, used, start := make([]group, 0, len(m.Path)+1), m.newStepSet(), 0
	for i, it := range sequence {
		count := len(groups)
		home := it.Step
		if home == nil {
			home = it.homeOfCalls()
		}
		var last *group
		if len(groups) > 0 {
			last = &groups[len(groups)-1]
		}
		joins := last != nil && it.assistantSide() && last.items[0].assistantSide() && (last.step == nil || last.step.Role == Assistant)
		switch reusable := home != nil && !used.has(home) && (home.Role == Assistant || home.own == it); {
		case last != nil && home != nil && home == last.step:
		case reusable && joins && last.step == nil && home.Role == Assistant:
			last.step = home
			used.add(home)
		case reusable:
			groups = append(groups, group{step: home})
			used.add(home)
		case !joins || last.step != m.Live && (!it.goesOn(last.items) || last.step != nil && last.step.Response != "" && home == nil && m.InTurn(last.step)):
			groups = append(groups, group{})
		}
		if len(groups) > count {
			start = i
		}
		groups[len(groups)-1].items = sequence[start : i+1 : i+1]
	}
	if used.has(m.Live) || m.OnlyAdd {
		return groups
	}
	// What the snapshot ends with, if we did not have it, is this response's.
	end := len(groups)
	for end > 0 && groups[end-1].step == nil && groups[end-1].items[0].assistantSide() {
		end--
	}
	if end == len(groups) {
		return groups
	}
	live := group{step: m.Live}
	for _, g := range groups[end:] {
		live.items = append(live.items, g.items...)
	}
	return append(groups[:end], live)
}

// withParts gives the groups their parts. A response that has none gives what a server may need to the step before it.
func (m *merger) withParts(groups []group) []group {
	kept, room := groups[:0], make([][]*Part, len(groups))
	for _, g := range groups {
		g.parts, room = room[:0:1], room[1:] // as most have one item
		shows := g.step == m.Live || !g.items[0].assistantSide() || g.step != nil && g.step.Role == Tool
		for _, it := range g.items {
			parts := m.partsOf(it)
			g.parts, shows = append(g.parts, parts), shows || len(parts) > 0
		}
		if shows {
			kept = append(kept, g)
			continue
		}
		for _, it := range g.items {
			if last := len(kept) - 1; last >= 0 && it.worthKeeping() {
				kept[last].items, kept[last].parts = append(kept[last].items, it), append(kept[last].parts, nil)
			}
		}
	}
	return kept
}

// holds reports whether the step has those items with those parts already.
func (g *group) holds() bool {
	parts := g.parts
	same := slices.Equal(g.items, g.step.Items)
	for i := 0; same && i < len(parts); i++ {
		same = slices.Equal(parts[i], g.items[i].Parts)
	}
	return same
}

// refill keeps parts in their order of arrival, which items do not record, unless some are new or have moved.
func (g *group) refill() {
	s, parts, inOrder := g.step, g.parts, true
	var all []*Part
	for i, it := range g.items {
		inOrder = inOrder && it.Step == s && (i == 0 || it.index > g.items[i-1].index)
		for j, p := range parts[i] {
			inOrder = inOrder && p.Item == it && p.index != detached && (j == 0 || p.index > parts[i][j-1].index)
			all = append(all, p)
		}
	}
	if inOrder {
		ours := make([]*Part, len(s.Parts))
		for _, p := range all {
			ours[p.index] = p
		}
		all = slices.DeleteFunc(ours, func(p *Part) bool { return p == nil })
	}
	items := s.Items
	s.Parts = slices.DeleteFunc(slices.Clone(s.Parts), func(p *Part) bool { return p.Item.Step != s })
	s.fill(nil, nil)
	for i, it := range g.items {
		for _, p := range parts[i] {
			p.Item = it
		}
	}
	s.restated = s.restated || items != nil
	s.fill(g.items, all)
}

// pathOf returns the new path. A step that has lost its items stays, behind its parent, for its facts and alternatives.
func (m *merger) pathOf(groups []group, kept stepSet) []*Step {
	end := m.End()
	path := make([]*Step, 0, len(groups)+len(m.Path)-end+2)
	addEmptied := func(from int) {
		for ; from < end && !kept.has(m.Path[from]); from++ {
			switch s := m.Path[from]; {
			case s == m.Live:
			case s.Response != "" || s.Fork != nil || s.Changes != nil || s.Writing || s.Thread != "" || s.Older != nil || s.Interrupts != nil:
				s.Role, path = Assistant, append(path, s)
			default:
				m.uproot(s)
			}
		}
	}
	addEmptied(0)
	for _, g := range groups {
		if path = append(path, g.step); g.step.Held() {
			addEmptied(g.step.index + 1)
		}
	}
	if !kept.has(m.Live) {
		path = append(path, m.Live)
	} else if groups[len(groups)-1].step != m.Live {
		path = append(path, m.nextLive())
	} else if path[len(path)-1] != m.Live {
		path = append(slices.DeleteFunc(path, func(s *Step) bool { return s == m.Live }), m.Live)
	}
	return append(path, m.Path[end:]...)
}

// partsOf returns the parts that an item of the sequence ends up with.
func (m *merger) partsOf(it *Item) []*Part {
	stated := it
	switch {
	case it.twin == it:
		return it.Parts
	case it.Step != nil && m.OnlyAdd:
		for _, call := range it.calls() {
			if call.twin != nil && call.Answer == nil {
				m.restateAnswer(call, call.twin.Answer)
			}
		}
		return it.Parts
	case it.Step != nil && it.twin == nil:
		return slices.DeleteFunc(slices.Clone(it.Parts), func(p *Part) bool { return p.twin != nil })
	case it.Step != nil:
		stated = it.twin
	}
	calls := stated.calls()
	parts := stated.Parts[:len(stated.Parts)-len(calls)]
	echo := it != stated && it.wasSentAs(stated)
	if it != stated {
		parts = m.restate(it, stated, parts, echo)
	}
	parts = slices.Clip(parts)
	for _, call := range calls {
		held := call.twin
		switch {
		case held == nil:
			held = call
		case !echo:
			m.restateCall(held, call)
			fallthrough
		default:
			m.restateAnswer(held, call.Answer)
		}
		parts = append(parts, held)
	}
	if it == stated {
		return parts
	}
	for _, p := range it.Parts {
		if p.outlasts() || echo && p.Type == ToolCall && p.twin == nil {
			parts = append(parts, p)
		}
	}
	if len(parts) == len(it.Parts) && !slices.ContainsFunc(parts, func(p *Part) bool { return p.Item != it }) &&
		slices.Equal(slices.DeleteFunc(slices.Clone(parts), isContent), it.calls()) {
		return it.Parts
	}
	return parts
}

func isContent(p *Part) bool { return p.Type != ToolCall }

// restate updates held, and returns its parts that are not calls.
func (m *merger) restate(held, stated *Item, statedContent []*Part, echo bool) []*Part {
	m.takeID(held, stated)
	content := held.Parts
	if held.calls() != nil {
		content = slices.DeleteFunc(slices.Clone(content), func(p *Part) bool { return !isContent(p) })
	}
	if echo {
		return content
	}
	fields, hasContent := keepSignature(stated.Fields, held.Fields), stated.HasContent || held.HasContent && len(stated.Text()) > 0
	if held.HasContent != hasContent || held.HasCalls != stated.HasCalls || !jsonv.Equal(fields, held.Fields) || !jsonv.Equal(held.Result, stated.Result) {
		fields = fields.Copy()
		m.touch(held.Step)
		held.Fields, held.Result, held.HasContent, held.HasCalls = fields, stated.Result, hasContent, stated.HasCalls
	}
	if held.Role == Tool && held == held.Step.own {
		stated.readContent(Text, stated.Result)
		statedContent = stated.Parts
	}
	if keepsContent(held, stated, statedContent) {
		return content
	}
	m.touch(held.Step)
	held.list = stated.list
	parts := slices.Clone(statedContent)
	for i, p := range parts[:min(len(parts), len(content))] {
		if ours := content[i]; ours.Type == p.Type {
			ours.Text, ours.Fields, parts[i] = p.Text, p.Fields, ours
		}
	}
	return parts
}

// takeID follows a renaming, as servers that store a thread tell its messages apart by id.
func (m *merger) takeID(held, stated *Item) {
	if stated.ID == "" || held.ID == stated.ID || m.items[stated.ID] != nil {
		return
	}
	home := held.home()
	m.touch(home)
	m.touch(held.Step)
	if digest := home.Rewritten.Take(held.ID); digest != nil {
		home.Rewritten.Set(stated.ID, digest)
		m.Changed(home)
	}
	if held.Role == User { // the branches that share its id follow it
		Walk(m.Path, func(s *Step) {
			if s.AskedAs == held.ID {
				s.AskedAs = strings.Clone(stated.ID)
				m.Changed(s)
			}
		})
	}
	held.ID, home.restated = strings.Clone(stated.ID), true
}

// keepsContent reports whether what we hold says all that the snapshot does.
func keepsContent(held, stated *Item, content []*Part) bool {
	for _, p := range content {
		if p.Type == File || p.Type == Activity || p.Type == Text && p.Fields.Get("metadata") != nil {
			return held.equals(stated) && held.list == stated.list
		}
	}
	ours, theirs := held.Text(), stated.Text()
	return jsonv.SameString(ours, theirs) || held.Open && jsonv.HasPrefix(jsonv.Unescape(ours, nil), jsonv.Unescape(theirs, nil))
}

// keepSignature returns the stated fields, with our signature if they lack one: a provider may insist on it.
func keepSignature(stated, held *jsonv.Value) *jsonv.Value {
	if signature := held.Get("encryptedValue"); signature != nil && stated.Get("encryptedValue") == nil {
		return With(stated, "encryptedValue", signature).Set("encryptedValueType", held.Get("encryptedValueType"))
	}
	return stated
}

func (m *merger) restateCall(p, stated *Part) {
	fields := keepSignature(stated.Fields, p.Fields)
	for _, key := range callFields {
		m.Set(p, key, fields.Get(key).Copy())
	}
	if p.Dispatched { // the app has acted on it, or shown it to a person, as it is
		return
	}
	if p.Name != stated.Name {
		m.touch(p.Step())
		p.Name = stated.Name
	}
	if len(stated.Text) == 0 || jsonv.SameString(p.Text, stated.Text) {
		return
	}
	args, err := ParseArgs(stated.Text)
	// No arguments are what a request says in place of broken ones, or a server of a call that it has not finished.
	if err != nil || args.Kind() == jsonv.Object && args.Len() == 0 && (len(p.Text) > 0 || p.Status == InputStreaming) {
		return
	}
	m.touch(p.Step())
	m.Set(p, "incomplete", nil)
	p.Text, p.Args, p.Restated = stated.Text, args, true
}

// restateAnswer takes the snapshot's result for a call, unless the answer is the app's to give.
func (m *merger) restateAnswer(call *Part, stated *Item) {
	held := call.Answer
	switch {
	case stated == nil || call.Dispatched && (call.Recent || call.Pending() != ""):
		return
	case held == nil:
		m.touch(call.Step())
		m.attach(call, stated)
	case m.OnlyAdd:
		return
	case held.ByApp() || m.IsFrontend(call.Name) || held.wasSentAs(stated):
		m.takeID(held, stated)
	default:
		m.takeID(held, stated)
		if !jsonv.Equal(held.Result, stated.Result) && jsonv.Equal(call.Fields.Get("result"), ParseResult(held.Result)) {
			m.Set(call, "result", nil)
		}
		held.Fields, held.Result = keepSignature(stated.Fields, held.Fields), stated.Result
	}
	m.ShowAnswer(call)
}
