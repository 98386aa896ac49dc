// Package history holds a conversation as a tree of steps. The app's messages
// and a request's AG-UI messages are both views of one path through it.
//
// Content is stored once, in the parts. An answer is stored on its call, and is
// matched to it once, when it enters.
package history

import "github.com/agui-wasm/agui-wasm/core/internal/jsonv"

// The roles. Reasoning and Activity are only those of items.
const (
	User      = "user"
	Assistant = "assistant"
	Tool      = "tool"
	Reasoning = "reasoning"
	Activity  = "activity"
)

// The types of parts, besides Reasoning and Activity.
const (
	Text     = "text"
	ToolCall = "tool_call"
	File     = "file"
	// Custom is the one part of an activity item that no server knows of.
	Custom = "custom"
)

// The statuses of steps and parts.
const (
	Queued          = "queued"
	Streaming       = "streaming"
	Done            = "done"
	Stopped         = "stopped"
	Failed          = "failed"
	InputStreaming  = "input-streaming"
	InputAvailable  = "input-available"
	OutputAvailable = "output-available"
	OutputError     = "output-error"
)

// Withdrawn is the Asking of a step that only stands for the interrupts of a removed one, until they have been cancelled.
const Withdrawn = "withdrawn"

// detached is the position of what is not, or is no longer, on the path.
const detached = -1

// Step is an input or a response. It shows as one message, or as none if it has no content.
type Step struct {
	// Key is unique in the tree, and never changes.
	Key string
	// ID is the id of its message, and unique on the path. The edits of a message share it.
	ID     string
	Role   string
	Status string
	// Items are in request order. In a step that is not the assistant's, the first is the message itself.
	Items []*Item
	// Parts are in the order in which they arrived.
	Parts []*Part
	// Fields holds createdAt, runId, usage, error, extraInfo and whatever else the app put on the message.
	Fields *jsonv.Value
	Facts
	// Fork is set if the step has alternatives.
	Fork *Fork
	// Recorded is set while the host has a record of it.
	Recorded bool

	index, row int     // its position in the path and among the messages
	parent     *Step   // the step before it, also off the path
	among      *Fork   // the fork of which it starts an alternative that is not chosen
	answered   []*Part // the calls whose answers are the app's, which show as messages behind it
	own        *Item   // the item whose fields show on the message
	lastText   *Part
	restated   bool // a snapshot has changed it, so a part's id may be that of another's place
	unsaved    bool

	branch, asked *jsonv.Value // as its message shows them
	before        []byte       // its message as the host has it, during a rebuild
}

// Facts is what is saved of a step besides its messages. Each is optional.
type Facts struct {
	// Response is the key of the first step of the response that made it.
	Response string
	// Params holds the context, forwardedProps and headers of an input's turn, or of a response's own request.
	Params *jsonv.Value
	// Failure is the error that the response ended in.
	Failure *jsonv.Value
	// Acted is set if the response brought the result of an earlier step's call.
	Acted bool
	// Interrupts are the questions that the response ended with. Each gains an "answer".
	Interrupts *jsonv.Value
	// Asking says how far the server is from having those answers, or is "" once it has them.
	Asking string
	// AskedAs is the id under which the first step of a branch that has been left sent its user message.
	AskedAs string
	// Changes lists what happened to the agent's state. Writing is set while more of that is not listed yet.
	Changes *jsonv.Value
	Writing bool
	// Rewritten has, by item id, the digest of what prepareRequest first sent in an item's place.
	Rewritten *jsonv.Value
	// Added lists the digests of messages that prepareRequest first added to this response's request.
	Added *jsonv.Value
	// Running is set if the server may still be at work on the response, and Joined if we did not start that.
	Running, Joined bool
	// Thread is the server's thread for the path from here on, if that is not the one before.
	Thread string
	// Older is the cursor for the page before it, or true if the server has none.
	Older *jsonv.Value
}

// Item is an AG-UI message, less what its parts hold.
type Item struct {
	// ID is the id that the server knows it by.
	ID   string
	Role string
	// Fields holds name, metadata, encryptedValue and the like. It may be nil.
	Fields *jsonv.Value
	Parts  []*Part
	// Step is nil for the server's answer to a call.
	Step *Step
	// HasContent and HasCalls keep an empty content or toolCalls from vanishing.
	HasContent, HasCalls bool
	// Open is set while the server streams into it.
	Open bool

	// Result is a tool item's content, and Call the call that it answers, if any.
	Result *jsonv.Value
	Call   *Part

	index   int
	order   int  // of an answer's arrival
	list    bool // its content is a list of parts, even if that is one text
	orphan  bool // it was stored as a result without a call
	trimmed bool // the app kept it out of the last request
	rewrite int  // the digest of what the last request had in its place, or 0
	twin    *Item
	// verbatim is the message as prepareRequest gave it, if it has fields that AG-UI does not know.
	verbatim *jsonv.Value
}

// Part is a piece of a message.
type Part struct {
	Type   string
	ID     string
	Status string
	// Text is escaped: the text, the reasoning, or a call's raw arguments.
	Text []byte
	// Fields holds all the other members.
	Fields *jsonv.Value
	Item   *Item

	Name   string
	Args   *jsonv.Value
	Answer *Item
	Dispatch

	index    int
	changed  bool   // since pendingToolCalls last showed it
	standIn  string // what requests have said in place of its answer
	previous *Part  // the call before it with the same id
	twin     *Part
	// soundLength is how long Text was when it was last found to be JSON.
	soundLength int
}

// Dispatch is what the agent remembers of a call while it lives. None of it is saved.
type Dispatch struct {
	// Dispatched is set once the call has been given to the app, and Replied once the app has given an answer.
	Dispatched, Replied bool
	// Recent is set during the response that made the call.
	Recent bool
	// Cancelled is set if an answer must not start a run.
	Cancelled bool
	// Task is the id of the work under way for it, or 0.
	Task int
	// Restated is set when a snapshot has supplied the arguments of a call that is still streaming.
	Restated bool
}

// NewStep returns a step that belongs to nothing yet.
func NewStep(role, status string) *Step {
	return &Step{Role: role, Status: status, index: detached, row: detached}
}

// NewPart returns a part that belongs to nothing yet.
func NewPart(partType, id, status string) *Part {
	return &Part{Type: partType, ID: id, Status: status, index: detached}
}

// Held reports whether the step is on the path.
func (s *Step) Held() bool { return s != nil && s.index != detached }

// Shows reports whether the step has a message.
func (s *Step) Shows() bool { return len(s.Parts) > 0 || s.Role != Assistant && s.own != nil }

// Parent returns the step before it, or nil.
func (s *Step) Parent() *Step { return s.parent }

// Index returns the step's position on the path.
func (s *Step) Index() int { return s.index }

// Last returns the step's last part, or nil.
func (s *Step) Last() *Part {
	if len(s.Parts) == 0 {
		return nil
	}
	return s.Parts[len(s.Parts)-1]
}

// TextSize returns how many bytes of text and arguments the step's parts hold.
func (s *Step) TextSize() (size int) {
	for _, p := range s.Parts {
		size += len(p.Text)
	}
	return size
}

// Held reports whether an item that is not an answer is on the path.
func (it *Item) Held() bool { return it.index != detached && it.Step.Held() }

// TakesParts reports whether the item is held, and not merely kept in the step of another role.
func (it *Item) TakesParts() bool {
	return it.Held() && (it == it.Step.own || it.Step.Role == Assistant)
}

// ByApp reports whether an answer is the app's, which shows as a message of its own.
func (it *Item) ByApp() bool { return it != nil && it.Step != nil }

// Follows reports whether it comes after other.
func (it *Item) Follows(other *Item) bool {
	if it.Step == other.Step {
		return it.index > other.index
	}
	return it.Step.index > other.Step.index
}

// Text returns the item's escaped text or reasoning.
func (it *Item) Text() []byte {
	if it.Role == Reasoning {
		return textOf(it.Parts, Reasoning)
	}
	return textOf(it.Parts, Text)
}

func (it *Item) assistantSide() bool {
	return it.Role == Assistant || it.Role == Reasoning || it.Role == Activity || it.Role == Tool
}

// Held reports whether the part is on the path.
func (p *Part) Held() bool { return p.index != detached && p.Item.Step.Held() }

// Step returns the step that holds the part.
func (p *Part) Step() *Step { return p.Item.Step }

// Previous returns the call before it on the path that has its id, or nil.
func (p *Part) Previous() *Part { return p.previous }

// Pending returns what a call waits for: "approval", "result" or "".
func (p *Part) Pending() string { return p.Fields.GetStr("pending") }

// Owner returns the subagent that made the part.
func (p *Part) Owner() string { return p.Fields.GetStr("subagentRunId") }

// Whole reports whether a call's arguments were not cut off.
func (p *Part) Whole() bool { return p.Fields.Get("incomplete") == nil }

// Unsettled reports whether a call has no outcome yet.
func (p *Part) Unsettled() bool { return p.Status == InputStreaming || p.Status == InputAvailable }

// Acted reports whether a call has run, or a person has settled it.
func (p *Part) Acted() bool {
	return p.Answer != nil || p.Type == ToolCall && p.Whole() && !p.Unsettled() && p.Fields.Get("skipped") == nil
}

func (s *Step) addItem(it *Item) {
	it.Step, it.index = s, len(s.Items)
	s.Items = append(s.Items, it)
	if s.own == nil && it.Role == s.Role {
		s.own = it
	}
}

func (s *Step) addPart(p *Part) {
	p.index = len(s.Parts)
	s.Parts = append(s.Parts, p)
	if p.Type == Text {
		s.lastText = p
	}
}

// fill replaces the step's content. The parts must be those of the items.
func (s *Step) fill(items []*Item, parts []*Part) {
	for _, it := range s.Items {
		if it.Step == s {
			it.index = detached
		}
	}
	for _, p := range s.Parts {
		if p.Item.Step == s {
			p.index = detached
		}
	}
	s.Items, s.Parts, s.own, s.lastText = nil, nil, nil, nil
	for _, it := range items {
		s.addItem(it)
		it.Parts = nil
	}
	for _, p := range parts {
		s.addPart(p.Item.addPart(p))
	}
}

func (it *Item) addPart(p *Part) *Part {
	p.Item = it
	it.Parts = append(it.Parts, p)
	return p
}

// With sets a member in an object that is made on first use.
func With(object *jsonv.Value, key string, value *jsonv.Value) *jsonv.Value {
	if object == nil {
		if value == nil {
			return nil
		}
		object = jsonv.NewObject()
	}
	return object.Set(key, value)
}

// textKey returns the member that holds a part's Text, or "".
func textKey(partType string) string {
	switch partType {
	case Text:
		return "text"
	case Reasoning:
		return "reason"
	case ToolCall:
		return "rawArgs"
	}
	return ""
}

// textOf returns the escaped text of the parts of one type. It may share a part's memory.
func textOf(parts []*Part, partType string) []byte {
	var text []byte
	for _, p := range parts {
		switch {
		case p.Type != partType:
		case text == nil:
			text = p.Text[:len(p.Text):len(p.Text)]
		default:
			text = append(text, p.Text...)
		}
	}
	return text
}
