package reduce

import (
	"github.com/agui-wasm/agui-wasm/core/internal/change"
	"github.com/agui-wasm/agui-wasm/core/internal/effect"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
	"github.com/agui-wasm/agui-wasm/core/internal/protocol"
)

// AssistantStatus is what the assistant is seen to be doing.
type AssistantStatus uint8

// The values of assistantStatus.
const (
	Idle AssistantStatus = iota
	Loading
	Reasoning
	Answering
	ToolCalling
)

var statusNames = [...]string{"idle", "loading", "reasoning", "answering", "tool_calling"}

// Progress is what the state says of the work, apart from its content.
type Progress struct {
	status                  AssistantStatus
	steps, subagents, usage list
	// places has where each subagent is in its list, or is nil until that is needed.
	places map[string]int
}

// list is an array at the root of the state.
type list struct {
	items []*jsonv.Value
}

func (l *list) add(name string, item *jsonv.Value, out *effect.Outbox) int {
	l.items = append(l.items, nil)
	return l.set(name, len(l.items)-1, item, out)
}

func (l *list) set(name string, i int, item *jsonv.Value, out *effect.Outbox) int {
	l.items[i] = item
	out.Set(change.Path{change.Key(name), change.Index(i)}, item)
	return i
}

func (l *list) clear(name string, out *effect.Outbox) {
	if l.items != nil {
		l.items = nil
		out.SetRoot(name, jsonv.NewArray())
	}
}

// Show sets assistantStatus.
func (p *Progress) Show(status AssistantStatus, out *effect.Outbox) {
	if p.status != status {
		p.status = status
		out.SetRootStr("assistantStatus", statusNames[status])
	}
}

// StartTurn forgets the steps and usage of the turn before.
func (p *Progress) StartTurn(out *effect.Outbox) {
	p.steps.clear("steps", out)
	p.usage.clear("usage", out)
}

// Reset forgets everything but the lists in shown, which a host has kept from before. Nothing in them runs any more.
func (p *Progress) Reset(shown *jsonv.Value, out *effect.Outbox) {
	p.places = nil
	for i, l := range p.lists() {
		l.clear(listNames[i], out)
		for _, member := range shown.Get(listNames[i]).Members() {
			if member.Value.GetStr("status") == "running" {
				member.Value.SetStr("status", "stopped")
			}
			l.add(listNames[i], member.Value, out)
		}
	}
}

var listNames = [...]string{"steps", "subagents", "usage"}

func (p *Progress) lists() [3]*list { return [...]*list{&p.steps, &p.subagents, &p.usage} }

// Write writes the members of the state that it keeps.
func (p *Progress) Write(w *jsonv.Writer) {
	w.StrField("assistantStatus", statusNames[p.status])
	for i, l := range p.lists() {
		w.Key(listNames[i]).Open('[')
		for _, item := range l.items {
			w.Value(item)
		}
		w.Close(']')
	}
}

func (p *Progress) addUsage(usage *jsonv.Value, out *effect.Outbox) {
	for _, member := range usage.Members() {
		p.usage.add("usage", member.Value, out)
	}
}

// position is where an item's record lies in its list.
type position int

func (p *Progress) apply(e *protocol.Event, out *effect.Outbox) {
	switch e.Type {
	case protocol.StepStarted:
		step := jsonv.NewObject().Set("name", jsonv.NewString(e.ID)).SetStr("status", "running").SetStr("subagentRunId", e.Owner)
		e.Item.State = position(p.steps.add("steps", step, out))
	case protocol.StepFinished:
		i := int(e.Item.State.(position))
		p.steps.set("steps", i, p.steps.items[i].SetStr("status", endStatus(e)), out)
	case protocol.SubagentStarted:
		e.Item.State = position(p.startSubagent(e, out))
	case protocol.SubagentFinished, protocol.SubagentError:
		i := int(e.Item.State.(position))
		subagent := p.subagents.items[i].SetStr("status", endStatus(e)).Set("result", e.Get("result")).Set("error", e.Get("message"))
		p.subagents.set("subagents", i, subagent, out)
	default:
	}
}

func (p *Progress) startSubagent(e *protocol.Event, out *effect.Outbox) int {
	subagent := jsonv.NewObject().Set("subagentRunId", jsonv.NewString(e.ID)).Set("name", jsonv.NewString(e.Str("name")))
	for _, key := range [...]string{"description", "parentSubagentRunId", "parentToolCallId", "parentMessageId"} {
		subagent.Set(key, e.Get(key))
	}
	subagent.SetStr("status", "running")
	if p.places == nil {
		p.places = map[string]int{}
		for i, known := range p.subagents.items {
			p.places[known.GetStr("subagentRunId")] = i
		}
	}
	if i, ok := p.places[e.ID]; ok { // one that was suspended comes back under its id
		return p.subagents.set("subagents", i, subagent, out)
	}
	p.places[e.ID] = len(p.subagents.items)
	return p.subagents.add("subagents", subagent, out)
}

func endStatus(e *protocol.Event) string {
	switch {
	case e.Type == protocol.SubagentError:
		return "error"
	case e.Ending == protocol.Cut:
		return "stopped"
	case e.Get("outcome").GetStr("type") == "suspended":
		return "suspended"
	}
	return "done"
}
