// Package core is an AG-UI client with no I/O, clock or goroutines.
//
// A host hands an Engine commands and network bytes, and gets back changes to
// apply to its copy of the state and effects to carry out. docs/architecture.md
// lists them. The WebAssembly binary is this Engine behind three exports.
package core

import (
	"bytes"
	"runtime"

	"github.com/agui-wasm/agui-wasm/core/internal/fault"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
	"github.com/agui-wasm/agui-wasm/core/internal/saved"
	"github.com/agui-wasm/agui-wasm/core/internal/thread"
)

// Version changes whenever a host written for the last one would misread a reply.
const Version = 2

// FormatVersion is the version of the saved threads that a host writes.
const FormatVersion = saved.Version

// The channels that are not a request's id.
const (
	// Command takes a JSON command in UTF-8.
	Command = 0
	// Dispose frees the agent.
	Dispose = -1
	// Import takes the text of a saved thread, which an importThread command would have to escape.
	Import = -2
)

// ReplyKind says how to read a reply.
type ReplyKind uint32

// The kinds of replies.
const (
	// List is a JSON list of changes and effects, or empty.
	List ReplyKind = iota
	// Repeat is text: apply the appends that ended the agent's last changes again, with that as each operand.
	Repeat
	// Refused is the message of a command that was misuse, and changed nothing.
	Refused
	// Panicked is the message of a panic. The agent is gone; the others are unharmed.
	Panicked
)

// Reply is valid until the engine's next call.
type Reply struct {
	Kind ReplyKind
	Data []byte
	// Body is a request's body, or the answer to a command that asks for something.
	Body []byte
}

// Larger buffers are let go after use, so that one big message does not stay in memory.
const keptBufferSize = 2 << 20

// Engine holds any number of agents. Its zero value is ready. It is not safe for concurrent use.
type Engine struct {
	// KeepsInput lets Call hold on to its input, which spares copying a large one.
	KeepsInput bool

	agents     map[int]*thread.Thread
	latest     *thread.Thread
	latestID   int
	data, body []byte
}

// Call gives an agent a command, or bytes of the response to the request whose id is channel.
// An agent is made by its first call. now is in milliseconds since 1970. input is not kept, unless KeepsInput is set.
func (e *Engine) Call(agent, channel int, input []byte, now float64) (reply Reply) {
	if channel == Dispose {
		e.dispose(agent)
		return Reply{}
	}
	defer func() {
		if cause := recover(); cause != nil {
			e.dispose(agent)
			reply = Reply{Kind: Panicked, Data: describePanic(cause)}
		}
	}()
	t := e.agent(agent)
	out := t.Out
	out.Begin(e.data)
	out.Body.Bytes, out.Now, out.CallsApp = e.body[:0], now, false
	var err *fault.Error
	switch channel {
	case Command:
		err = command(t, e.own(input))
	case Import:
		err = t.Command(jsonv.NewObject().SetStr("do", "importThread").Set("saved", jsonv.Verbatim(e.own(input))))
	default:
		t.Feed(channel, input)
	}
	data, repeat := out.Finish()
	reply.Data, reply.Body, out.Body.Bytes = data, out.Body.Bytes, nil
	e.data, e.body = reusable(data), reusable(reply.Body)
	switch {
	case err != nil:
		return Reply{Kind: Refused, Data: []byte(err.Message)}
	case repeat:
		reply.Kind = Repeat
	}
	return reply
}

func (e *Engine) own(input []byte) []byte {
	if e.KeepsInput {
		return input
	}
	return bytes.Clone(input)
}

func command(t *thread.Thread, input []byte) *fault.Error {
	parsed, err := thread.Parse(input)
	if err != nil {
		return err
	}
	return t.Command(parsed)
}

func reusable(buffer []byte) []byte {
	if cap(buffer) > keptBufferSize {
		return nil
	}
	return buffer
}

func (e *Engine) agent(id int) *thread.Thread {
	if e.latest != nil && e.latestID == id {
		return e.latest
	}
	t := e.agents[id]
	if t == nil {
		if e.agents == nil {
			e.agents = map[int]*thread.Thread{}
		}
		t = thread.New()
		e.agents[id] = t
	}
	e.latest, e.latestID = t, id
	return t
}

func (e *Engine) dispose(id int) {
	delete(e.agents, id)
	e.latest = nil
}

// describePanic must be called while the panic's stack still stands.
func describePanic(cause any) []byte {
	message := "panic"
	switch cause := cause.(type) {
	case error:
		message = cause.Error()
	case string:
		message = cause
	}
	stack := make([]byte, 4096)
	return jsonv.ValidUTF8(append([]byte(message+"\n"), stack[:runtime.Stack(stack, false)]...))
}
