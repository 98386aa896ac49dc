package core

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func give(e *Engine, agent int, command string) Reply {
	return e.Call(agent, Command, []byte(command), 0)
}

func stateOf(e *Engine, agent int) string { return string(give(e, agent, `{"do":"getState"}`).Body) }

func twoAgents(t *testing.T) (e *Engine, empty, second string) {
	e = new(Engine)
	empty = stateOf(e, 1)
	give(e, 2, `{"do":"send","input":"second"}`)
	give(e, 1, `{"do":"send","input":"first"}`)
	second = stateOf(e, 2)
	require.Contains(t, second, "second")
	require.NotContains(t, second, "first")
	return e, empty, second
}

func TestAPanicLosesOneAgentOnly(t *testing.T) {
	e, empty, second := twoAgents(t)
	e.agent(1).History = nil

	reply := give(e, 1, `{"do":"send","input":"more"}`)

	assert.Equal(t, Panicked, reply.Kind)
	assert.Contains(t, string(reply.Data), "nil pointer")
	assert.Contains(t, string(reply.Data), "core/internal/thread", "the stack says where")
	assert.Equal(t, empty, stateOf(e, 1))
	assert.Equal(t, second, stateOf(e, 2))
}

func TestDisposeFreesOneAgentOnly(t *testing.T) {
	e, empty, second := twoAgents(t)
	require.Contains(t, stateOf(e, 1), "first")

	e.Call(1, Dispose, nil, 0)

	assert.Len(t, e.agents, 1)
	assert.Equal(t, empty, stateOf(e, 1))
	assert.Equal(t, second, stateOf(e, 2))
}

func TestMisuseIsRefusedWithItsCause(t *testing.T) {
	e, _, second := twoAgents(t)
	for command, cause := range map[string]string{
		``:                        "the JSON ends early",
		`{"do":"dance"}`:          `there is no command "dance"`,
		`{"do":"send","input":1}`: "input must be a string",
		`{"do":"setMessages"}`:    "messages must be an array",
	} {
		reply := give(e, 2, command)
		assert.Equal(t, Refused, reply.Kind, command)
		assert.Contains(t, string(reply.Data), cause)
		assert.Equal(t, second, stateOf(e, 2))
	}
}

func TestBytesForAnUnknownRequestAreIgnored(t *testing.T) {
	e, _, second := twoAgents(t)
	reply := e.Call(2, 99, []byte("data: {\"type\":\"RUN_ERROR\",\"message\":\"late\"}\n\n"), 0)
	assert.Empty(t, reply.Data)
	assert.Equal(t, second, stateOf(e, 2))
}
