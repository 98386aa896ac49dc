// Package talk plays short conversations through the core, for table tests of its rules.
package talk

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/agui-wasm/agui-wasm/core"
	"github.com/agui-wasm/agui-wasm/internal/host"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Talk is an agent whose server and handlers are steps.
type Talk struct {
	*host.Session
	// Sent has the outline of each request, then its props and resume. Ran has the calls that were given to a handler.
	Sent, Ran []string

	t       *testing.T
	request int
	tasks   map[string]int // by call id
}

// Step is something that the app or the server does.
type Step func(*Talk)

// "run" and "quiet" have handlers, "approve" needs approval too, and "ask" waits for a result. Others are the server's.
const configure = `{"do":"configure","autoContinue":true,"maxToolRounds":2,"tools":[
	{"name":"run","type":"frontend","hasHandler":true,"parameters":{"type":"object","properties":{"n":{"type":"number"}}}},
	{"name":"quiet","type":"frontend","hasHandler":true,"followUp":false},
	{"name":"approve","type":"frontend","hasHandler":true,"needsApproval":true},
	{"name":"ask","type":"frontend"}]}`

// Play sends "Q", whose id is "Q" too, and then takes the steps.
func Play(t *testing.T, steps ...Step) *Talk {
	talk := &Talk{Session: host.NewSession(new(core.Engine), 1), t: t, tasks: map[string]int{}}
	All(Do(`{"do":"reset","threadId":"t"}`), Do(configure), Send("Q"), All(steps...))(talk)
	return talk
}

// Case is a row of a table. Only the results that it gives are compared.
type Case struct {
	When Step
	// Sent lists the requests after the first.
	Sent, Ran []string
	Shown     string
	// State has the JSON text of fields of the state.
	State map[string]string
}

// None is a list that must be empty.
var None = []string{}

// Run plays each case as a subtest.
func Run(t *testing.T, cases map[string]Case) {
	for name, want := range cases {
		t.Run(name, func(t *testing.T) {
			require.True(t, want.Sent != nil || want.Ran != nil || want.Shown != "" || want.State != nil, "the case expects nothing")
			got := Play(t, want.When)
			if want.Sent != nil {
				assert.Equal(t, want.Sent, got.Sent[1:], "sent")
			}
			if want.Ran != nil {
				assert.Equal(t, want.Ran, append([]string{}, got.Ran...), "ran")
			}
			if want.Shown != "" {
				assert.Equal(t, want.Shown, strings.Join(Outline(got.State()["messages"]), " | "), "shown")
			}
			for field, value := range want.State {
				text, err := json.Marshal(got.State()[field])
				require.NoError(t, err)
				assert.JSONEq(t, value, string(text), field)
			}
		})
	}
}

func (talk *Talk) call(channel int, input string) {
	_, err := talk.Call(channel, []byte(input))
	require.NoError(talk.t, err, input)
	for effect, ok := talk.NextEffect(); ok; effect, ok = talk.NextEffect() {
		switch effect.Do {
		case "continue":
			talk.call(core.Command, fmt.Sprintf(`{"do":"continue","id":%d}`, effect.ID))
		case "request":
			talk.request, talk.Sent = effect.ID, append(talk.Sent, talk.describe(effect.Body))
		case "run":
			talk.tasks[effect.ToolCallID], talk.Ran = effect.ID, append(talk.Ran, effect.ToolCallID)
		}
	}
}

func (talk *Talk) describe(body []byte) string {
	var request struct {
		Messages       any
		ForwardedProps json.RawMessage
		Resume         []struct{ InterruptID, Status string }
	}
	require.NoError(talk.t, json.Unmarshal(body, &request))
	words := Outline(request.Messages)
	if props := string(request.ForwardedProps); props != "{}" {
		words = append(words, props)
	}
	for _, entry := range request.Resume {
		words = append(words, entry.InterruptID+" "+entry.Status)
	}
	return strings.Join(words, " | ")
}

// All takes steps in order.
func All(steps ...Step) Step {
	return func(talk *Talk) {
		for _, step := range steps {
			step(talk)
		}
	}
}

// Do gives a command, which must be accepted.
func Do(command string) Step { return func(talk *Talk) { talk.call(core.Command, command) } }

// Send sends a message whose id is its text.
func Send(input string) Step {
	return Do(fmt.Sprintf(`{"do":"send","input":%q,"messageId":%[1]q}`, input))
}

// Respond decides on a call that needs approval.
func Respond(id string, approved bool) Step {
	return Do(fmt.Sprintf(`{"do":"respondToTool","toolCallId":%q,"approved":%t}`, id, approved))
}

// Resume answers an interrupt.
func Resume(id, status string) Step {
	return Do(fmt.Sprintf(`{"do":"send","resume":[{"interruptId":%q,"status":%q}]}`, id, status))
}

// Return ends a call's handler with a result.
func Return(id, result string) Step {
	return func(talk *Talk) {
		talk.call(core.Command, fmt.Sprintf(`{"do":"done","id":%d,"result":%q}`, talk.tasks[id], result))
	}
}

// Throw ends a call's handler with an error.
func Throw(id, message string) Step {
	return func(talk *Talk) {
		talk.call(core.Command, fmt.Sprintf(`{"do":"done","id":%d,"error":%q}`, talk.tasks[id], message))
	}
}

// Reload opens the thread's export in a new agent.
func Reload(talk *Talk) {
	saved, err := talk.Export()
	require.NoError(talk.t, err)
	talk.Session = host.NewSession(new(core.Engine), 1)
	All(Do(configure), Do(`{"do":"importThread","saved":`+string(saved)+`}`))(talk)
}

// Event streams an event in the response to the latest request.
func Event(event string) Step {
	return func(talk *Talk) { talk.call(talk.request, "data: "+strings.ReplaceAll(event, "\n", "")+"\n\n") }
}

// Say streams a message whose id is its text.
func Say(text string) Step {
	return All(
		Event(fmt.Sprintf(`{"type":"TEXT_MESSAGE_START","messageId":%q,"role":"assistant"}`, text)),
		Event(fmt.Sprintf(`{"type":"TEXT_MESSAGE_CONTENT","messageId":%q,"delta":%[1]q}`, text)),
		Event(fmt.Sprintf(`{"type":"TEXT_MESSAGE_END","messageId":%q}`, text)),
	)
}

// Call streams a call with no arguments.
func Call(name, id string) Step { return CallWith(name, id, "{}") }

// CallWith streams a call.
func CallWith(name, id, args string) Step {
	return All(
		Event(fmt.Sprintf(`{"type":"TOOL_CALL_START","toolCallId":%q,"toolCallName":%q}`, id, name)),
		Event(fmt.Sprintf(`{"type":"TOOL_CALL_ARGS","toolCallId":%q,"delta":%q}`, id, args)),
		Event(fmt.Sprintf(`{"type":"TOOL_CALL_END","toolCallId":%q}`, id)),
	)
}

// Result streams the server's result for a call.
func Result(id, content string) Step {
	return Event(fmt.Sprintf(`{"type":"TOOL_CALL_RESULT","messageId":%q,"toolCallId":%q,"content":%[1]q}`, content, id))
}

// Interrupt ends the response with questions.
func Interrupt(ids ...string) Step {
	list := `{"reason":"confirm","id":"` + strings.Join(ids, `"},{"reason":"confirm","id":"`) + `"}`
	return All(Event(`{"type":"RUN_FINISHED","threadId":"t","runId":"r","outcome":{"type":"interrupt","interrupts":[`+list+`]}}`), end)
}

func end(talk *Talk) { talk.call(core.Command, fmt.Sprintf(`{"do":"end","id":%d}`, talk.request)) }

// Finish and Fail end the response. The others are commands.
var (
	Finish     = All(Event(`{"type":"RUN_FINISHED","threadId":"t","runId":"r"}`), end)
	Fail       = All(Event(`{"type":"RUN_ERROR","message":"No"}`), end)
	Stop       = Do(`{"do":"stop"}`)
	Retry      = Do(`{"do":"retry"}`)
	Regenerate = Do(`{"do":"regenerate"}`)
)
