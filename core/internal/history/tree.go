package history

import (
	"cmp"
	"slices"

	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
)

// Fork is a place with alternatives. Each is a line of steps, whose own forks lead further.
type Fork struct {
	// Lines has nil for the alternative that holds the fork.
	Lines [][]*Step
}

// Chosen returns the position of the alternative that holds the fork.
func (f *Fork) Chosen() int {
	return slices.IndexFunc(f.Lines, func(line []*Step) bool { return line == nil })
}

// Place returns which of its parent's alternatives the step starts, and whether that is the chosen one.
func (s *Step) Place() (line int, chosen bool) {
	if s.Fork != nil {
		return s.Fork.Chosen(), true
	}
	if s.among == nil {
		return 0, true
	}
	return slices.IndexFunc(s.among.Lines, func(line []*Step) bool { return line != nil && line[0] == s }), false
}

// Walk visits the steps of a line and of all its alternatives.
func Walk(line []*Step, visit func(*Step)) {
	for _, s := range line {
		if visit(s); s.Fork != nil {
			for _, other := range s.Fork.Lines {
				Walk(other, visit)
			}
		}
	}
}

// Changed notes that what is saved of a step is out of date.
func (h *History) Changed(s *Step) {
	if !s.unsaved && s.Key != "" {
		s.unsaved, h.unsaved = true, append(h.unsaved, s)
	}
}

// HasUnsaved reports whether TakeUnsaved has anything to visit.
func (h *History) HasUnsaved() bool { return h.unsaved != nil }

// TakeUnsaved visits the steps that have changed or gone since it was last called.
func (h *History) TakeUnsaved(visit func(s *Step, gone bool)) {
	for _, s := range h.unsaved {
		s.unsaved = false
		visit(s, !h.Holds(s))
	}
	h.unsaved = nil
}

// Holds reports whether the step is in the tree.
func (h *History) Holds(s *Step) bool { return s != nil && h.steps[s.Key] == s }

// plant gives a step on the path its key and its parent.
func (h *History) plant(s *Step) {
	var parent *Step
	if s.index > 0 {
		parent = h.Path[s.index-1]
	}
	h.plantBelow(parent, s)
}

func (h *History) plantBelow(parent, s *Step) {
	if h.Holds(s) && s.parent == parent {
		return
	}
	if !h.Holds(s) {
		s.Key = h.fresh(cmp.Or(s.Key, s.ID, s.Response, s.Role), func(key string) bool { return h.steps[key] != nil })
		h.steps[s.Key] = s
	}
	if s.parent = parent; s.Older != nil {
		h.paged = s
	}
	if h.Changed(s); s.Fork == nil {
		return
	}
	for _, line := range s.Fork.Lines {
		above := parent
		for i, other := range line {
			if i == 0 {
				other.among = s.Fork
			}
			h.plantBelow(above, other)
			above = other
		}
	}
}

// uproot removes steps from the tree, with their alternatives.
func (h *History) uproot(steps ...*Step) {
	Walk(steps, func(s *Step) {
		delete(h.steps, s.Key)
		h.Changed(s)
	})
}

// Open replaces the whole tree with the one that grows from path.
func (h *History) Open(path []*Step) {
	h.uproot(h.Path...)
	h.added = nil
	h.rebuild(h.log.Diff, func() []*Step { return path })
}

// Branch leaves the steps from a position on behind as an alternative, and goes on with next.
// The user message that next answers is sent as askAs from now on, unless that is "".
func (h *History) Branch(at int, next *Step, askAs string) {
	next.AskedAs = askAs
	if at == len(h.Path) {
		h.rebuild(h.log.Diff, func() []*Step { return h.enter(at, []*Step{next}) })
		return
	}
	if h.Path[at].Status == Queued { // which may yet be cancelled, and so cannot hold a fork
		h.Insert(NewStep(Assistant, Done), at)
	}
	first := h.Path[at]
	if first.Fork == nil {
		first.Fork = &Fork{Lines: [][]*Step{nil}}
	}
	first.Fork.Lines = append(first.Fork.Lines, []*Step{next})
	h.Choose(Choice{first, len(first.Fork.Lines) - 1})
}

// Choice is an alternative at the fork of a step on the path.
type Choice struct {
	At   *Step
	Line int
}

// Choose makes an alternative the rest of the path.
func (h *History) Choose(c Choice) {
	fork, left := c.At.Fork, slices.Clone(h.Path[c.At.index:])
	line := fork.Lines[c.Line]
	if question := h.questionBefore(c.At.index); question != nil {
		c.At.AskedAs = question.own.ID
	}
	fork.Lines[fork.Chosen()], fork.Lines[c.Line] = left, nil
	c.At.Fork, c.At.among, line[0].Fork, line[0].among = nil, fork, fork, nil
	for _, s := range slices.Concat(left, line) {
		s.branch, s.asked = nil, nil
		h.Changed(s)
	}
	h.rebuild(h.log.Diff, func() []*Step { return h.enter(c.At.index, line) })
}

func (h *History) enter(at int, line []*Step) []*Step {
	if question := h.questionBefore(at); question != nil && line[0].AskedAs != "" {
		h.touch(question)
		question.own.ID = line[0].AskedAs
	}
	line[0].AskedAs = ""
	return slices.Concat(h.Path[:at], line)
}

func (h *History) questionBefore(at int) *Step {
	for _, s := range slices.Backward(h.Path[:at]) {
		if s.Role == User && s.Shows() {
			return s
		}
	}
	return nil
}

// Replace puts next, which takes over the fork, in place of the steps from one position to another. Those are gone.
func (h *History) Replace(from, to int, next ...*Step) {
	gone := h.Path[from:to]
	if len(next) > 0 {
		next[0].Fork, gone[0].Fork = gone[0].Fork, nil
	}
	h.uproot(gone...)
	h.rebuild(h.log.Diff, func() []*Step { return slices.Concat(h.Path[:from], next, h.Path[to:]) })
}

// Truncate takes a response's parts away from a position on, and leaves its place in the tree.
func (h *History) Truncate(s *Step, at int) {
	h.rebuild(h.log.Diff, func() []*Step {
		if at > 0 { // or else its message goes, and may be too large to copy
			h.touch(s)
		}
		s.fill(slices.DeleteFunc(slices.Clone(s.Items), func(it *Item) bool { return len(it.Parts) == 0 || it.Parts[0].index >= at }), s.Parts[:at])
		return h.Path
	})
}

// Split moves the parts of a step from a position on to a new step behind it, which it returns.
func (h *History) Split(s *Step, at int) *Step {
	rest := NewStep(Assistant, s.Status)
	rest.Response, rest.Params, rest.Failure = s.Response, s.Params, s.Failure
	rest.Fields = jsonv.NewObject().Merge(s.Fields).Set("extraInfo", nil).Set("usage", nil)
	h.rebuild(h.log.Diff, func() []*Step {
		h.touch(s)
		parts, copies := s.Parts[at:], map[*Item]*Item{}
		items := slices.DeleteFunc(slices.Clone(s.Items), func(it *Item) bool { return len(it.Parts) > 0 && it.Parts[0].index >= at })
		s.fill(items, s.Parts[:at])
		for _, p := range parts {
			if copies[p.Item] == nil {
				copies[p.Item] = &Item{ID: p.Item.ID, Role: p.Item.Role, Fields: p.Item.Fields.Clone()}
				rest.addItem(copies[p.Item])
			}
			rest.addPart(copies[p.Item].addPart(p))
		}
		return slices.Insert(slices.Clone(h.Path), s.index+1, rest)
	})
	return rest
}

// Choices returns the alternatives that a message offers, and the position of the one that shows.
// A step with no message has its fork offered by the next message or, once its response has ended, by the last.
func (h *History) Choices(s *Step) (choices []Choice, shown int) {
	if !s.Held() || s.Status == Queued {
		return nil, 0
	}
	from, to, end := s.index, s.index+1, h.End()
	for from > 0 && !h.Path[from-1].Shows() {
		from--
	}
	for to < end && !h.Path[to].Shows() && h.Path[to].Status != Streaming {
		to++
	}
	if to < end {
		to = s.index + 1
	}
	for _, holder := range h.Path[from:to] {
		if holder.Fork == nil {
			continue
		}
		inner := make([]Choice, len(holder.Fork.Lines))
		for i := range inner {
			inner[i] = Choice{holder, i}
		}
		choices = slices.Replace(choices, shown, min(shown+1, len(choices)), inner...)
		shown += holder.Fork.Chosen()
	}
	return choices, shown
}

// ShowInterrupts publishes a change to a step's interrupts.
func (h *History) ShowInterrupts(s *Step) {
	if h.Changed(s); s.Held() {
		h.annotate(s.index)
	}
}

// annotate brings "branch" and "interrupts" up to date, from the last message before a position on.
// The interrupts of a step with no message show on the message before it, or else on the first.
func (h *History) annotate(from int) {
	for from = max(from-1, 0); from > 0 && !h.Path[from].Shows(); {
		from--
	}
	if !slices.ContainsFunc(h.Path[:from], (*Step).Shows) {
		from = 0
	}
	for i, unlent := from, from; i < len(h.Path); i++ {
		s := h.Path[i]
		if !s.Shows() {
			continue
		}
		var branch, asked *jsonv.Value
		if choices, shown := h.Choices(s); choices != nil {
			branch = jsonv.NewObject().Set("index", jsonv.NewInt(shown)).Set("count", jsonv.NewInt(len(choices)))
		}
		for ; unlent < len(h.Path) && (unlent <= i || !h.Path[unlent].Shows()); unlent++ {
			for _, member := range h.Path[unlent].Interrupts.Members() {
				if h.Path[unlent].Asking != Withdrawn && !StandsForCall(member.Value) {
					asked = jsonv.Appended(asked, member.Value.Copy())
				}
			}
		}
		if !jsonv.Equal(branch, s.branch) {
			h.showFact(s, "branch", branch)
		}
		if !jsonv.Equal(asked, s.asked) {
			h.showFact(s, "interrupts", asked)
		}
		s.branch, s.asked = branch, asked
	}
}
