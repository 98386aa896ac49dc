package saved

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/agui-wasm/agui-wasm/core/internal/fault"
	"github.com/agui-wasm/agui-wasm/core/internal/history"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
	"github.com/agui-wasm/agui-wasm/core/internal/patch"
	"github.com/agui-wasm/agui-wasm/core/internal/rounded"
	"github.com/agui-wasm/agui-wasm/core/internal/shape"
)

var threadShape = &shape.Shape{Kind: jsonv.Object, Open: true, Fields: []shape.Field{
	{Name: "threadId", Shape: &shape.Text, Need: shape.Required},
	{Name: "messages", Shape: &shape.Any, Need: shape.Required},
	{Name: "state", Shape: &shape.Any, Need: shape.Expected},
	{Name: "interrupts", Shape: history.InterruptList},
}}

var treeShape = &shape.Shape{Kind: jsonv.Object, Open: true, Fields: []shape.Field{
	{Name: "status", Shape: &shape.Shape{Kind: jsonv.String, OneOf: []string{"idle", "loading", "success", "failed", "stopped"}}},
	{Name: "error", Shape: errorShape, Need: shape.Nullable},
	{Name: "head", Shape: &shape.Text},
	{Name: "steps", Shape: &shape.Shape{Kind: jsonv.Array, Item: recordShape}},
	{Name: "integers", Shape: &shape.Shape{Kind: jsonv.Array, Item: &shape.Shape{Kind: jsonv.Array, Item: &shape.Text}}},
}}

// Thread is a saved thread that has been checked.
type Thread struct {
	ID    string
	Path  []*history.Step
	State *jsonv.Value
	// Status is "" in format 1.
	Status string
	Error  *jsonv.Value
	// Interrupts are the open ones, if no step has a record of them.
	Interrupts *jsonv.Value
}

// Read takes a thread of any format, or its JSON text, which it parses with parse.
func Read(saved *jsonv.Value, parse func([]byte) (*jsonv.Value, *fault.Error)) (Thread, *fault.Error) {
	const damaged = "the saved thread is damaged"
	if saved.Kind() == jsonv.String {
		parsed, err := parse(bytes.TrimPrefix(saved.Bytes(), []byte("\uFEFF")))
		if err != nil {
			return Thread{}, err.In(damaged)
		}
		saved = parsed
	}
	tree := saved
	switch version := saved.Get("version").Float(0); {
	case version > Version:
		return Thread{}, fault.Invalid("the thread was saved in format version " + jsonv.Excerpt(saved.Get("version").Text()) + ", by a newer agui-wasm. Upgrade to open it")
	case version == 1:
		tree = jsonv.NewObject()
	case version != Version:
		return Thread{}, fault.Invalid("this is not a saved thread, as it has no valid version")
	}
	if err := cmp.Or(shape.Check(saved, threadShape, "thread"), shape.Check(tree, treeShape, "thread")); err != nil {
		return Thread{}, err.In(damaged)
	}
	thread := Thread{
		ID: saved.GetStr("threadId"), State: cmp.Or(saved.Get("state"), jsonv.NewObject()),
		Status: tree.GetStr("status"), Error: tree.Get("error"), Interrupts: saved.Get("interrupts"),
	}
	if err := patch.Check(thread.State); err != nil {
		return Thread{}, err
	}
	rounded.Restore(thread.State, tree.Get("integers").Members())
	r := treeReader{History: history.New(nil), children: map[string][]child{}}
	shown, err := r.Read(saved.Get("messages"))
	if head := tree.GetStr("head"); head != "" {
		chooseHead(tree.Get("steps"), head)
	}
	if err == nil {
		err = r.readRecords(shown, tree.Get("steps"))
	}
	if err != nil {
		return Thread{}, err
	}
	if thread.Path = r.grow("", shown); r.asks {
		thread.Interrupts = nil
	}
	return thread, nil
}

// chooseHead makes the path lead through a step, in a tree from a storage, which several tabs may have added to.
// A step whose parent another tab has removed becomes an alternative to the first message.
func chooseHead(records *jsonv.Value, head string) {
	list := records.Members()
	places, parents := make(map[string]int, len(list)), make([]int, len(list))
	for i, member := range list {
		places[member.Value.GetStr("key")] = i + 1 // 0 stands for none
	}
	for i, member := range list {
		if parents[i] = places[member.Value.GetStr("parent")]; parents[i] == 0 {
			member.Value.Set("parent", nil)
		}
	}
	chosen := make([]int, len(list)+1) // by the parent's place
	for at := places[head]; at != 0 && chosen[parents[at-1]] == 0; at = parents[at-1] {
		chosen[parents[at-1]] = at
	}
	for i, member := range list {
		if choice := chosen[parents[i]]; choice == i+1 {
			member.Value.Set("aside", nil)
		} else if choice != 0 {
			member.Value.Set("aside", jsonv.True())
		}
	}
}

// child is a step that is not among the thread's messages.
type child struct {
	*history.Step
	aside bool
}

// treeReader takes the order of the path from the messages, so a thread whose messages an app has edited still opens.
type treeReader struct {
	*history.History
	children map[string][]child // by the parent's key
	lines    map[*history.Step]int
	asks     bool
}

func (r *treeReader) readRecords(shown []*history.Step, records *jsonv.Value) *fault.Error {
	if records.Len() == 0 {
		return nil
	}
	byID := make(map[string]*history.Step, len(shown))
	for _, s := range shown {
		s.ID = cmp.Or(s.ID, s.Items[0].ID)
		byID[s.ID], s.Key, s.Interrupts = s, s.ID, nil
	}
	r.lines = map[*history.Step]int{}
	for _, member := range records.Members() {
		record := member.Value
		s := byID[record.GetStr("id")]
		if messages := record.Get("messages"); messages != nil {
			own, err := r.Read(messages)
			if err != nil {
				return err.In("the saved thread is damaged in step " + record.GetStr("key"))
			}
			s = append(own, history.NewStep(history.Assistant, history.Done))[0]
			parent := record.GetStr("parent")
			r.children[parent] = append(r.children[parent], child{s, record.Get("aside").IsTrue()})
		}
		if s != nil {
			if readFacts(s, record); s.Status == history.Queued && !s.Shows() {
				s.Role = history.User
			}
			r.lines[s], r.asks = record.Get("line").Int(0), r.asks || s.Asking != ""
		}
	}
	return nil
}

// grow returns the line below a step: those given, with the steps that records put between and behind them.
func (r *treeReader) grow(parent string, given []*history.Step) (line []*history.Step) {
	if len(r.children) == 0 {
		r.Settle(given)
		return given
	}
	for {
		children := r.children[parent]
		delete(r.children, parent)
		var next *history.Step
		i := slices.IndexFunc(children, func(c child) bool { return !c.aside && (len(given) == 0 || !c.Shows()) })
		if i < 0 && len(given) == 0 && len(children) > 0 { // two tabs have each put the other's step aside
			i = 0
		}
		if i >= 0 {
			next = children[i].Step
			children = slices.Delete(children, i, i+1)
		} else if len(given) > 0 {
			next, given = given[0], given[1:]
		} else {
			r.Settle(line)
			return line
		}
		if len(children) > 0 {
			holder := r.holderFor(next)
			if r.addFork(holder, children); holder != next {
				line = append(line, holder)
			}
		}
		line, parent = append(line, next), cmp.Or(next.Key, "\x00")
	}
}

// holderFor returns the step that starts an alternative. Queued input cannot, but a tab may have put it beside another's step.
func (r *treeReader) holderFor(s *history.Step) *history.Step {
	if s.Status != history.Queued {
		return s
	}
	holder := history.NewStep(history.Assistant, history.Done)
	holder.Key, r.lines[holder] = s.Key+"-", r.lines[s]
	return holder
}

func (r *treeReader) addFork(chosen *history.Step, others []child) {
	fork := &history.Fork{Lines: [][]*history.Step{nil}}
	for _, other := range others {
		at, _ := slices.BinarySearchFunc(fork.Lines, other.Step, func(line []*history.Step, s *history.Step) int {
			first := chosen
			if line != nil {
				first = line[0]
			}
			// Two tabs may each have taken the same place.
			if r.lines[first] > r.lines[s] || r.lines[first] == r.lines[s] && first.Key > s.Key {
				return 1
			}
			return -1
		})
		line := slices.Concat(slices.Compact([]*history.Step{r.holderFor(other.Step), other.Step}), r.grow(other.Key, nil))
		r.Settle(line)
		fork.Lines = slices.Insert(fork.Lines, at, line)
	}
	chosen.Fork = fork
}
