package history

import (
	"strconv"

	"github.com/agui-wasm/agui-wasm/core/internal/change"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
)

// History is a conversation. Every change to its messages is recorded in its log.
type History struct {
	// Path is the branch that shows. Queued input ends it.
	Path []*Step
	// Live is the step that the current response writes to, or nil.
	Live *Step
	// Size is about how many bytes the path holds.
	Size int
	// Files lists the inline files that the host keeps for us, each as [the token that stands for it, its length, its end, a sample].
	Files *jsonv.Value

	log        *change.Log
	rows       []*Step // what the host's messages show: steps, and the app's answers
	rebuilding bool
	overlong   bool // a part has passed maxText
	unsaved    []*Step

	steps    map[string]*Step // the whole tree, by key
	messages map[string]*Step // the rows, by id
	items    map[string]*Item
	calls    map[string]*Part // the newest with each id
	suffixes map[string]int   // where FreshID got to for each id
	paged    *Step            // the one with a cursor
	question *Step            // the last user message that is not queued
	answers  int              // how many have arrived
	standIns map[string]bool  // the ids of those in the last request
	added    map[string]bool  // the ids that the app added to the last request alone

	pending pendingCalls
}

// New returns an empty history.
func New(log *change.Log) *History {
	h := &History{log: log, steps: map[string]*Step{}}
	h.index(nil)
	return h
}

// Item returns the AG-UI message with that id, or nil. It may be an answer.
func (h *History) Item(id string) *Item { return h.items[id] }

// Message returns the step, or the app's answer, that shows as the message with that id, or nil.
func (h *History) Message(id string) *Step { return h.messages[id] }

// NewestCall returns the last call with that id, or nil.
func (h *History) NewestCall(id string) *Part { return h.calls[id] }

// Question returns the last user message that has been sent, or nil.
func (h *History) Question() *Step { return h.question }

// TurnStart returns the position after the question.
func (h *History) TurnStart() int {
	if h.question == nil {
		return 0
	}
	return h.question.index + 1
}

// InTurn reports whether no user message that has been sent follows s.
func (h *History) InTurn(s *Step) bool { return s.Held() && s.index >= h.TurnStart() }

// End returns the position of the first queued step, where responses go.
func (h *History) End() int { return queueStart(h.Path) }

// Tip returns the last step that is not queued, or nil.
func (h *History) Tip() *Step {
	if end := h.End(); end > 0 {
		return h.Path[end-1]
	}
	return nil
}

func queueStart(list []*Step) int {
	end := len(list)
	for end > 0 && list[end-1].Status == Queued {
		end--
	}
	return end
}

// FreshID returns id, or if an item has that one made from it. The same history always gives the same one.
func (h *History) FreshID(id string) string {
	return h.fresh(id, func(id string) bool { return h.items[id] != nil })
}

func (h *History) fresh(id string, taken func(string) bool) string {
	fresh := id
	for n := h.suffixes[id]; fresh == "" || taken(fresh); n++ {
		if h.suffixes == nil {
			h.suffixes = map[string]int{}
		}
		fresh, h.suffixes[id] = id+"-"+strconv.Itoa(n+2), n
	}
	return fresh
}

// index makes list the path, and derives the rest from it.
func (h *History) index(list []*Step) {
	for _, s := range h.Path {
		s.index = detached
	}
	h.messages, h.items, h.calls = make(map[string]*Step, len(list)), make(map[string]*Item, len(list)), map[string]*Part{}
	h.Path, h.rows, h.Size, h.question, h.suffixes = list, make([]*Step, 0, len(list)+2), 0, nil, nil
	h.pending.calls, h.pending.stale = nil, len(h.pending.shown) > 0
	for i, s := range list {
		s.index = i
		h.register(s)
		if s.Shows() {
			h.rows = append(h.rows, s)
		}
		for _, call := range s.answered {
			h.rows = append(h.rows, call.Answer.Step)
		}
	}
}

// register enters a step that has its place on the path, and makes its ids unique.
func (h *History) register(s *Step) {
	for _, it := range s.Items {
		h.registerItem(it)
	}
	if s.Shows() {
		h.registerMessage(s)
	} else if s.ID != "" {
		s.ID = ""
		h.Changed(s)
	}
	s.answered = s.answered[:0]
	for _, p := range s.Parts {
		if h.registerPart(p); p.Answer != nil {
			h.registerAnswer(p)
		}
	}
	if s.Role == User && s.Status != Queued && s.Shows() {
		h.question = s
	}
	h.plant(s)
}

func (h *History) registerMessage(s *Step) {
	id := s.ID
	if id == "" {
		id = s.Items[0].ID
	}
	if h.messages[id] != nil {
		id = h.fresh(id, func(id string) bool { return h.messages[id] != nil })
	}
	if id != s.ID {
		h.touch(s)
		h.Changed(s)
	}
	s.ID, h.messages[id] = id, s
}

func (h *History) registerItem(it *Item) {
	if it.ID == "" {
		it.ID = h.FreshID(it.Role)
	} else if h.items[it.ID] != nil {
		if h.touch(it.Step); it.Call != nil {
			h.touch(it.Call.Step())
		}
		it.ID = h.FreshID(it.ID)
	}
	h.items[it.ID] = it
	h.Size += overhead + it.Fields.Size()
}

func (h *History) registerPart(p *Part) {
	if p.ID == "" {
		p.ID = p.unusedID()
	}
	if p.Type == ToolCall {
		p.previous, h.calls[p.ID] = h.calls[p.ID], p
		h.Size += len(p.Text) // the arguments are held parsed as well
		if p.Pending() != "" {
			h.pending.calls, h.pending.stale = append(h.pending.calls, p), true
		}
	}
	h.Size += overhead + len(p.Text) + p.Fields.Size()
}

// unusedID derives an id from the part's place in its item, so that the same stream always gives the same ids.
func (p *Part) unusedID() string {
	it, position := p.Item, len(p.Item.Parts)-1
	for it.Parts[position] != p {
		position--
	}
	id := it.ID + ":" + strconv.Itoa(position)
	if it.Role == Reasoning || it.Role == Activity { // the text may have the same id
		id = it.ID + ":" + it.Role + strconv.Itoa(position)
	}
	for i := 0; it.Step.restated && i < len(it.Step.Parts); i++ {
		if it.Step.Parts[i].ID == id {
			id, i = id+"+", -1
		}
	}
	return id
}
