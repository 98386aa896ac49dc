// Package host drives the core from Go, natively or in WebAssembly, as js/src/agent does from TypeScript.
package host

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/agui-wasm/agui-wasm/core"
	"github.com/agui-wasm/agui-wasm/internal/mirror"
)

// Engine is a *core.Engine, or the binary in a sandbox.
type Engine interface {
	Call(agent, channel int, input []byte, now float64) core.Reply
}

// ErrRefused wraps the core's objection to a command, which has changed nothing.
var ErrRefused = errors.New("refused")

// Command is a JSON object named by its "do" member.
type Command = map[string]any

// Effect is something that the core asks for.
type Effect struct {
	Do string
	ID int
	// Body is that of a new request. A retry has none.
	Body         []byte `json:"-"`
	Headers      map[string]string
	Milliseconds int `json:"ms"`
	Name         string
	Payload      json.RawMessage
	ToolCallID   string
	ToolCallName string
	Args         json.RawMessage
	Result       json.RawMessage
}

// Session is one agent's line to an engine. It does no I/O: its caller carries out the effects.
type Session struct {
	// Now is the clock that the core is shown, in milliseconds since 1970.
	Now float64

	engine  Engine
	agent   int
	mirror  mirror.Mirror
	effects []Effect
	// steps, by key, are what a saved thread has besides the state.
	steps map[string]map[string]any
}

// NewSession returns the line to the agent with that id, which must be new to the engine.
func NewSession(engine Engine, agent int) *Session {
	return &Session{engine: engine, agent: agent, mirror: mirror.Mirror{Root: map[string]any{
		"messages": []any{}, "error": nil, "status": "idle", "assistantStatus": "idle", "agentState": map[string]any{},
		"threadId": "", "interrupts": []any{}, "pendingToolCalls": []any{}, "steps": []any{}, "subagents": []any{}, "usage": []any{},
		"canRetry": false, "runId": "", "hasOlder": false,
	}}}
}

// State returns the host's copy of the state. Later calls change it in place.
func (s *Session) State() map[string]any { return s.mirror.Root }

// Loading reports whether a response, a handler or a request is outstanding.
func (s *Session) Loading() bool { return s.mirror.Root["status"] == "loading" }

// Export returns the thread in the form that the importThread command takes.
func (s *Session) Export() (json.RawMessage, error) {
	state, steps := s.State(), []any{}
	for _, key := range slices.Sorted(maps.Keys(s.steps)) {
		steps = append(steps, s.steps[key])
	}
	return json.Marshal(map[string]any{
		"version": core.FormatVersion, "threadId": state["threadId"], "messages": state["messages"],
		"state": state["agentState"], "interrupts": state["interrupts"],
		"status": state["status"], "error": state["error"], "steps": steps,
	})
}

// save takes the records of a "save" effect. Go's numbers keep their digits, so it needs none of the integers.
func (s *Session) save(effect map[string]any) {
	if s.steps == nil || effect["opened"] == true {
		s.steps = map[string]map[string]any{}
	}
	steps, _ := effect["steps"].([]any)
	for _, step := range steps {
		switch step := step.(type) {
		case string:
			delete(s.steps, step)
		case map[string]any:
			delete(step, "headers")
			s.steps[fmt.Sprint(step["key"])] = step
		}
	}
}

// Command gives the core a command.
func (s *Session) Command(command Command) error {
	_, err := s.Ask(command)
	return err
}

// Ask gives the core a command and returns its answer, which is valid until the engine's next call.
func (s *Session) Ask(command Command) ([]byte, error) {
	text, err := json.Marshal(command)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrRefused, err)
	}
	return s.Call(core.Command, text)
}

// Call passes on bytes as they are, applies the reply's changes and queues its effects.
func (s *Session) Call(channel int, input []byte) (body []byte, err error) {
	if channel == core.Command { // json.Marshal passes a RawMessage on as it is
		input = bytes.ToValidUTF8(input, []byte("\uFFFD"))
	}
	reply := s.engine.Call(s.agent, channel, input, s.Now)
	switch reply.Kind {
	case core.List:
		return reply.Body, s.deliver(reply)
	case core.Repeat:
		return nil, s.mirror.Repeat(reply.Data)
	case core.Refused:
		return nil, fmt.Errorf("%w: %s", ErrRefused, reply.Data)
	default:
		return nil, fmt.Errorf("the engine failed: %s", reply.Data)
	}
}

func (s *Session) deliver(reply core.Reply) error {
	entries, err := s.mirror.Apply(reply.Data)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if fields, _ := entry.(map[string]any); fields["do"] == "save" {
			s.save(fields)
			continue
		}
		var effect Effect
		if err := Convert(entry, &effect); err != nil {
			return err
		}
		switch effect.Do {
		case "cancel":
			s.effects = nil
		case "request", "prepare":
			effect.Body = append(effect.Body, reply.Body...)
		}
		s.effects = append(s.effects, effect)
	}
	return nil
}

// NextEffect takes the oldest effect that has not been carried out.
func (s *Session) NextEffect() (Effect, bool) {
	if len(s.effects) == 0 {
		return Effect{}, false
	}
	effect := s.effects[0]
	s.effects = s.effects[1:]
	return effect, true
}

// Convert copies a value into another Go type by way of its JSON text.
func Convert(from, to any) error {
	text, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, to)
}
