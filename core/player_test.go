package core_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agui-wasm/agui-wasm/core"
	"github.com/agui-wasm/agui-wasm/internal/host"
	"github.com/agui-wasm/agui-wasm/internal/mirror"
	"github.com/agui-wasm/agui-wasm/internal/scenario"
)

// script is a conversation as lines of JSON. A line is an event of the current response, or
// else, if it starts with {"do", a command, which the player completes with what only it knows.
type script []string

func (s script) String() string { return strings.Join(s, "\n") }

func isCommand(line string) bool { return strings.HasPrefix(line, `{"do"`) }

const (
	whole = scenario.Whole
	// latestRun stands in an event for the id of the agent's latest run.
	latestRun = `"the latest run"`
	// noon is the clock of every script: 2030-01-01T12:00:00Z.
	noon = 1_893_499_200_000
)

// player is a host with no I/O, which checks the invariants as it goes. It does nothing after its first error.
type player struct {
	*host.Session
	chunkSize int
	err       error

	configuration host.Command
	// open holds the requests, timers and handlers that have not been answered or released.
	open     []host.Effect
	requests []string
	// calls lists what the app's code was given.
	calls []string
}

func newPlayer(chunkSize int) *player { return newPlayerOn(new(core.Engine), chunkSize) }

func newPlayerOn(engine host.Engine, chunkSize int) *player {
	p := &player{Session: host.NewSession(engine, 1), chunkSize: chunkSize}
	p.Now = noon
	p.command(host.Command{"do": "reset", "threadId": "thread"})
	return p
}

func (p *player) check(err error) {
	if p.err == nil {
		p.err = err
	}
}

func (p *player) play(lines script) *player {
	for len(lines) > 0 && p.err == nil {
		if isCommand(lines[0]) {
			p.act(p.complete(lines[0]))
			lines = lines[1:]
			continue
		}
		events := slices.IndexFunc(lines, isCommand)
		if events < 0 {
			events = len(lines)
		}
		p.stream(lines[:events]...)
		lines = lines[events:]
	}
	return p
}

// act knows one command of its own: "echo" is the server's snapshot of the command's messages.
func (p *player) act(command host.Command) {
	if command["do"] == "echo" {
		p.stream(encode(map[string]any{"type": "MESSAGES_SNAPSHOT", "messages": command["messages"]}))
	} else {
		p.command(command)
	}
}

func (p *player) stream(events ...string) {
	body := strings.ReplaceAll(strings.Join(events, "\n\ndata: "), latestRun, encode(p.State()["runId"]))
	p.feed([]byte("data: " + body + "\n\n"))
}

func (p *player) feed(body []byte) {
	request := p.oldest("request")
	if request.ID == 0 {
		return
	}
	for chunk := range slices.Chunk(body, p.chunkSize) {
		// A host reuses its buffer, so a core that kept a view of it would show these marks.
		borrowed := slices.Clone(chunk)
		p.call(request.ID, borrowed)
		for i := range borrowed {
			borrowed[i] = '#'
		}
		p.drain()
	}
	p.check(checkState(p.Session))
}

// command reports whether the core accepted it.
func (p *player) command(command host.Command) bool {
	accepted := p.rawCommand([]byte(encode(command)))
	if accepted && command["do"] == "configure" {
		p.configuration = command
	}
	return accepted
}

func (p *player) rawCommand(text []byte) bool {
	accepted := p.call(core.Command, text)
	p.drain()
	p.check(checkState(p.Session))
	return accepted
}

func (p *player) call(channel int, input []byte) bool {
	if p.err != nil {
		return false
	}
	_, err := p.Call(channel, input)
	if !errors.Is(err, host.ErrRefused) {
		p.check(err)
	}
	return err == nil
}

func (p *player) drain() {
	for effect, ok := p.NextEffect(); ok; effect, ok = p.NextEffect() {
		switch effect.Do {
		case "continue":
			p.call(core.Command, fmt.Appendf(nil, `{"do":"continue","id":%d}`, effect.ID))
		case "cancel":
			p.open = nil
		case "release":
			p.open = slices.DeleteFunc(p.open, func(other host.Effect) bool { return other.ID == effect.ID })
		default:
			p.note(effect)
		}
	}
}

func (p *player) note(effect host.Effect) {
	if effect.ID != 0 {
		p.open = append(p.open, effect)
	}
	switch {
	case effect.Do == "request" && effect.Body != nil:
		p.check(checkRequest(effect.Body))
		p.requests = append(p.requests, string(scenario.Mask(effect.Body)))
	case effect.Do != "request" && effect.Do != "timer":
		p.calls = append(p.calls, fmt.Sprintf("%s %s%s %s%s%s", effect.Do, effect.Name, effect.ToolCallID, effect.Payload, effect.Args, effect.Result))
	}
}

var work = []string{"run", "validate", "transform", "emit", "prepare", "page"}

func (p *player) oldest(kinds ...string) host.Effect {
	for _, effect := range p.open {
		if slices.Contains(kinds, effect.Do) {
			return effect
		}
	}
	return host.Effect{}
}

// take is oldest for an effect that is answered only once.
func (p *player) take(kinds ...string) host.Effect {
	effect := p.oldest(kinds...)
	p.open = slices.DeleteFunc(p.open, func(other host.Effect) bool { return other.ID == effect.ID && other.Do == effect.Do })
	return effect
}

// complete adds the id of the oldest effect that a command can answer, and the messages that "from" and "take" name.
func (p *player) complete(line string) host.Command {
	command := decode([]byte(line)).(host.Command)
	switch command["do"] {
	case "head":
		command["id"] = p.oldest("request").ID
	case "end":
		command["id"] = p.take("request").ID
	case "timer":
		timer := p.take("timer")
		command["id"], p.Now = timer.ID, p.Now+float64(timer.Milliseconds)
	case "done":
		effect := p.take(work...)
		if command["id"] = effect.ID; effect.Do == "prepare" {
			request := decode(effect.Body).(map[string]any)
			request["messages"] = rearrange(request["messages"].([]any), command["take"])
			command["result"] = request
		}
	case "importThread":
		command["saved"] = p.export()
	case "setMessages", "echo":
		added, _ := command["messages"].([]any)
		command["messages"] = append(rearrange(p.messages(command["from"]), command["take"]), added...)
	}
	return command
}

func (p *player) messages(from any) (messages []any) {
	switch {
	case from == "wire":
		wire, err := p.Ask(host.Command{"do": "getWireMessages"})
		p.check(err)
		messages, _ = decode(wire).([]any)
	case from == "request" && len(p.requests) > 0:
		messages, _ = decode([]byte(p.requests[len(p.requests)-1])).(map[string]any)["messages"].([]any)
	case from == "state":
		messages, _ = p.State()["messages"].([]any)
	}
	return messages
}

func rearrange(messages []any, how any) []any {
	messages = slices.Clone(messages)
	switch {
	case len(messages) == 0:
		return []any{}
	case how == "allButFirst":
		return messages[1:]
	case how == "allButLast":
		return messages[:len(messages)-1]
	case how == "reversed":
		slices.Reverse(messages)
	case how == "renamed":
		for i, message := range objects(messages) {
			renamed := maps.Clone(message)
			renamed["id"], messages[i] = fmt.Sprint("stored-", i), renamed
		}
	}
	return messages
}

func (p *player) export() json.RawMessage {
	saved, err := p.Export()
	p.check(err)
	return saved
}

// settle answers all that is outstanding, which must bring the agent to rest.
func (p *player) settle() *player {
	for rounds := 0; p.Loading() && p.err == nil; rounds++ {
		switch {
		case len(p.open) == 0 || rounds == 1000:
			p.check(errors.New("the agent never comes to rest"))
		case p.oldest(work...).ID != 0:
			p.play(script{`{"do":"done","result":"settled"}`})
		case p.oldest("request").ID != 0:
			p.play(script{`{"do":"end"}`})
		default:
			p.play(script{`{"do":"timer"}`})
		}
	}
	return p
}

// decode returns nil for text that is not JSON.
func decode(text []byte) any {
	value, _ := mirror.Decode(text)
	return value
}

// encode is for values that came from JSON, which always have a text.
func encode(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}
