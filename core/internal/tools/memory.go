package tools

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/agui-wasm/agui-wasm/core/internal/history"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
)

// Memory is what an agent knows of calls beyond its open path, so that an old copy of a thread cannot undo it.
// The host keeps a copy for as long as the agent lives, and never saves it.
type Memory struct {
	// Thread is the id of the open thread.
	Thread string
	// Unsaved holds the entries that the host lacks, with "" for those that are gone.
	Unsaved *jsonv.Value

	entries map[string]string
}

const (
	// leftKey starts the id of a call that the app had not answered when the agent left it. The value is its thread.
	leftKey = "left "
	// answeredKey is the same for a call that the app had answered, as a form can be submitted twice.
	answeredKey = "answered "
	// returned starts their value once the agent has been back to the thread.
	returned = "returned "
	// several is their value if more than one thread has used the id. Coming back to one of those does not change it.
	several = "\n"
	// decidedKey starts the identity of a call that a person has decided on. The value is "approved" or "declined".
	decidedKey = "decided "
)

// Restore takes back the host's copy.
func (m *Memory) Restore(entries *jsonv.Value) {
	for _, member := range entries.Members() {
		m.set(member.Key, member.Value.Str())
	}
}

func (m *Memory) set(key, value string) {
	if m.entries == nil {
		m.entries = map[string]string{}
	}
	if m.entries[strings.Clone(key)] = value; value == "" {
		delete(m.entries, key)
	}
	m.Unsaved = history.With(m.Unsaved, key, jsonv.NewString(value))
}

// identity tells a call from any other, in every copy of its message.
func (d *Dispatcher) identity(call *history.Part) string {
	s, twins := call.Step(), 0
	for i := 0; s.Parts[i] != call; i++ {
		if s.Parts[i].ID == call.ID {
			twins++
		}
	}
	origin := cmp.Or(s.Fields.GetStr("runId"), d.Memory.Thread) + " " + s.ID
	// A snapshot may move the call to another message of the same run.
	if run, began := s.Fields.GetStr("runId"), s.Fields.Get("createdAt"); run != "" && began != nil {
		origin = run + " " + string(began.Encode())
	}
	return origin + " " + call.ID + " " + strconv.Itoa(jsonv.Digest(call.Args)+twins)
}

func (d *Dispatcher) rememberDecision(call *history.Part, approved bool) {
	switch {
	case call.Pending() != "approval":
	case approved:
		d.Memory.set(decidedKey+d.identity(call), "approved")
	default:
		d.Memory.set(decidedKey+d.identity(call), "declined")
	}
}

// claim returns the entry that the host has to be the first to store before it starts a call's handler.
func (d *Dispatcher) claim(call *history.Part) string {
	key := decidedKey + d.identity(call)
	d.Memory.set(key, "approved")
	return key
}

// GiveUp takes back the start of a handler, as another tab has claimed its call. That tab's outcome comes with its changes.
func (d *Dispatcher) GiveUp(id int) {
	t := d.tasks[id]
	if t == nil {
		return
	}
	d.release(t.call)
	d.Memory.set(decidedKey+d.identity(t.call), "")
	if waitsFor(d.tool(t.call.Name)) == "approval" && t.call.Answer == nil {
		d.history.Set(t.call, "pending", jsonv.NewString("approval"))
	}
}

// closeDecided settles the approvals that an old copy shows as open. It covers every branch, as the memory is not saved.
func (d *Dispatcher) closeDecided() {
	var byID map[string][]*history.Part
	d.eachPartOfTree(func(call *history.Part) {
		if call.Pending() != "approval" {
			return
		}
		if byID == nil {
			byID = map[string][]*history.Part{}
			d.eachPartOfTree(func(other *history.Part) { byID[other.ID] = append(byID[other.ID], other) })
		}
		identity := d.identity(call)
		switch d.Memory.entries[decidedKey+identity] {
		case "approved":
			d.closeAs(call, history.OutputAvailable, "")
		case "declined":
			d.closeAs(call, history.OutputError, history.Declined)
		default:
			for _, other := range byID[call.ID] {
				if other != call && other.Acted() && d.identity(other) == identity {
					d.closeAs(call, other.Status, other.Fields.GetStr("error"))
				}
			}
		}
	})
}

// CloseApprovals fails the calls of every branch that wait for approval.
func (d *Dispatcher) CloseApprovals(why string) {
	d.eachPartOfTree(func(call *history.Part) {
		if call.Pending() == "approval" {
			d.closeAs(call, history.OutputError, why)
		}
	})
}

func (d *Dispatcher) eachPartOfTree(visit func(*history.Part)) {
	history.Walk(d.history.Path, func(s *history.Step) {
		for _, p := range s.Parts {
			visit(p)
		}
	})
}

// closeAs gives a call the outcome of its copy, less the result.
func (d *Dispatcher) closeAs(call *history.Part, status, failure string) {
	if d.history.Changed(call.Step()); status == history.OutputAvailable {
		d.history.Set(call, "pending", nil)
		d.history.SetStatus(call, status)
	} else {
		d.history.Fail(call, cmp.Or(failure, history.CallStopped))
	}
}

// Leave comes before calls may leave the path. It notes those whose answers may yet come.
func (d *Dispatcher) Leave() {
	note := func(call *history.Part) {
		key := leftKey + call.ID
		if call.Answer != nil {
			key = answeredKey + call.ID
		}
		value, before := d.Memory.Thread, d.Memory.entries[key]
		if before != "" && strings.TrimPrefix(before, returned) != value {
			value = several
		}
		if call.Dispatched && before != value {
			d.Memory.set(key, value)
		}
	}
	d.eachCall(0, note)
	for _, t := range d.tasks {
		note(t.call)
	}
	if h := d.history; h.Live != nil {
		d.eachCall(h.TurnStart(), func(call *history.Part) { d.known = append(d.known, call) })
	}
}

// closeRepeat settles a call that only repeats one which the app was given, and has removed during this response.
func (d *Dispatcher) closeRepeat(call *history.Part) bool {
	for _, old := range d.known {
		if !old.Held() && old.Dispatched && old.Pending() == "" && old.ID == call.ID && old.Name == call.Name && jsonv.Equal(old.Args, call.Args) {
			d.closeAs(call, old.Status, old.Fields.GetStr("error"))
			return true
		}
	}
	return false
}

// Enter notes that a thread has been opened, whose calls the app may now bring back with their answers.
func (d *Dispatcher) Enter(thread string) {
	d.Memory.Thread = thread
	for key, value := range d.Memory.entries {
		if value == thread && !strings.HasPrefix(key, decidedKey) {
			d.Memory.set(key, returned+thread)
		}
	}
}

// hasLeft reports whether the agent has left the call of that entry, and is not back in its thread.
func (d *Dispatcher) hasLeft(key string) bool {
	thread := d.Memory.entries[key]
	return thread != "" && thread != returned+d.Memory.Thread
}

// isLate reports whether an answer that ends a list is for a call that the agent has left. If a
// call on the path has that id too, the run of the list's own call tells which of them is meant.
func (d *Dispatcher) isLate(callID string, caller *jsonv.Value) bool {
	if !d.hasLeft(leftKey+callID) && (caller == nil || !d.hasLeft(answeredKey+callID)) {
		return false
	}
	if held := d.history.NewestCall(callID); held == nil || !held.Dispatched {
		return true
	}
	s := d.history.Message(caller.GetStr("id"))
	return caller != nil && (s == nil || !jsonv.Equal(s.Fields.Get("runId"), caller.Get("runId")))
}
