package wasmtest_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/agui-wasm/agui-wasm/internal/fixture"
	"github.com/agui-wasm/agui-wasm/wasmtest"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	started  = `{"type":"RUN_STARTED","threadId":"t","runId":"r"}`
	finished = `{"type":"RUN_FINISHED","threadId":"t","runId":"r"}`
	call     = `{"type":"TOOL_CALL_CHUNK","toolCallId":"c","toolCallName":"pay","delta":"{\"sum\":5}"}`
)

func say(text string) string {
	return fmt.Sprintf(`{"type":"TEXT_MESSAGE_CHUNK","messageId":"a","delta":%q}`, text)
}

func emit(w http.ResponseWriter, events ...string) {
	for _, event := range events {
		_, _ = io.WriteString(w, "data: "+event+"\n\n")
	}
	w.(http.Flusher).Flush()
}

// inTurn answers each request with the next handler, and any after those with the text "Done".
func inTurn(handlers ...http.HandlerFunc) http.HandlerFunc {
	var served atomic.Int32
	return func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body) // until then, the server does not notice a client that leaves
		if n := int(served.Add(1)); n <= len(handlers) {
			handlers[n-1](w, r)
		} else {
			emit(w, started, say("Done"), finished)
		}
	}
}

func events(all ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { emit(w, all...) }
}

func stalling(w http.ResponseWriter, r *http.Request) {
	emit(w, started, say("So far"))
	<-r.Context().Done()
}

func start(t *testing.T, options wasmtest.Options) *wasmtest.Agent {
	agent, err := wasmtest.New(fixture.Wasm(t), options)
	require.NoError(t, err)
	t.Cleanup(agent.Close)
	return agent
}

func send(t *testing.T, agent *wasmtest.Agent) wasmtest.State {
	state, err := agent.Send(t.Context(), "Hi")
	require.NoError(t, err)
	return state
}

func member(t *testing.T, object, key string) any {
	return fixture.Decode(t, []byte(object)).(map[string]any)[key]
}

func TestTextShowsBeforeTheResponseEnds(t *testing.T) {
	seen := make(chan struct{})
	var early wasmtest.State
	agent := start(t, wasmtest.Options{
		Handler: inTurn(func(w http.ResponseWriter, _ *http.Request) {
			emit(w, started, say("One"))
			<-seen
			emit(w, say(", two"), finished)
		}),
		OnState: func(state wasmtest.State) {
			if state.LastMessage().Content == "One" && early.Status == "" {
				early = state
				close(seen)
			}
		},
	})
	assert.Equal(t, "One, two", send(t, agent).LastMessage().Content)
	assert.Equal(t, "answering", early.AssistantStatus)
	assert.Equal(t, "streaming", early.LastMessage().Parts[0].Status)
}

func TestACancelledContextStopsTheRunAndKeepsTheAgent(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	hungUp := make(chan struct{})
	agent := start(t, wasmtest.Options{
		Handler: inTurn(func(w http.ResponseWriter, r *http.Request) {
			stalling(w, r)
			close(hungUp)
		}),
		OnState: func(state wasmtest.State) {
			if state.LastMessage().Content == "So far" {
				cancel()
			}
		},
	})
	state, err := agent.Send(ctx, "Hi")
	require.ErrorIs(t, err, context.Canceled)
	assert.Equal(t, "stopped", state.Status)
	assert.Equal(t, "So far", state.LastMessage().Content)
	<-hungUp
	assert.Equal(t, "Done", send(t, agent).LastMessage().Content)
}

func TestFailedRuns(t *testing.T) {
	for kind, options := range map[string]wasmtest.Options{
		"timeout":   {Handler: inTurn(stalling), IdleTimeout: 20 * time.Millisecond},
		"truncated": {Handler: events(started)},
		"agent":     {Handler: events(`{"type":"RUN_ERROR","message":"No"}`)},
		"protocol":  {Handler: events(say("No start"), finished), Strict: true},
		"http":      {Handler: http.NotFoundHandler()},
		"network":   {Handler: inTurn(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })},
	} {
		t.Run(kind, func(t *testing.T) {
			state := send(t, start(t, options))
			assert.Equal(t, "failed", state.Status)
			require.NotNil(t, state.Error)
			assert.Equal(t, kind, state.Error.Kind)
		})
	}
}

func TestARepairedStreamGivesAWarning(t *testing.T) {
	agent := start(t, wasmtest.Options{Handler: events(say("No start"), finished)})
	assert.Equal(t, "success", send(t, agent).Status)
	assert.Equal(t, []string{"events came before RUN_STARTED"}, agent.Warnings())
}

func TestOptionsReachAServerAtAURLThatAsksForARetry(t *testing.T) {
	received := make(chan string, 1)
	var attempts atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if attempts.Add(1) == 1 {
			w.Header().Set("Retry-After", "0.01")
			w.WriteHeader(http.StatusTooManyRequests)
			return
		}
		body, _ := io.ReadAll(r.Body)
		received <- string(body)
		emit(w, started, say(r.Header.Get("X-Tenant")), finished)
	}))
	defer server.Close()
	agent := start(t, wasmtest.Options{
		URL: server.URL, Header: http.Header{"x-tenant": {"acme"}}, ThreadID: "thread",
		Messages:   json.RawMessage(`[{"id":"s","role":"system","content":"Be brief"}]`),
		AgentState: map[string]int{"n": 1}, ForwardedProps: map[string]bool{"debug": true},
		Context: []wasmtest.ContextEntry{{Description: "page", Value: "home"}},
	})
	state, err := agent.Send(t.Context(), "")
	require.NoError(t, err)
	require.Equal(t, "acme", state.LastMessage().Content)

	body := <-received
	assert.Equal(t, []json.RawMessage{json.RawMessage(body)}, agent.Requests())
	assert.JSONEq(t, `{"threadId":"thread","runId":"`+member(t, body, "runId").(string)+`","protocolVersion":"1.0",
		"messages":[{"id":"s","role":"system","content":"Be brief"}],"tools":[],"state":{"n":1},
		"context":[{"description":"page","value":"home"}],"forwardedProps":{"debug":true}}`, body)
}

func TestOutcomesOfATool(t *testing.T) {
	type handler = func(context.Context, json.RawMessage) (any, error)
	echo := func(_ context.Context, args json.RawMessage) (any, error) { return args, nil }
	giving := func(result any, err error) handler {
		return func(context.Context, json.RawMessage) (any, error) { return result, err }
	}
	hanging := func(ctx context.Context, _ json.RawMessage) (any, error) {
		<-ctx.Done()
		return "too late", nil
	}
	for name, test := range map[string]struct {
		tool          wasmtest.Tool
		result, error string
		requests      int
	}{
		"a result":              {wasmtest.Tool{Handler: echo}, `{"sum":5}`, "", 2},
		"a withheld result":     {wasmtest.Tool{Handler: echo, NoFollowUp: true}, `{"sum":5}`, "", 1},
		"an error":              {wasmtest.Tool{Handler: giving(nil, errors.New("no funds"))}, "", "no funds", 2},
		"a result with no JSON": {wasmtest.Tool{Handler: giving(make(chan int), nil)}, "", "json: unsupported type: chan int", 2},
		"a timeout":             {wasmtest.Tool{Handler: hanging, Timeout: time.Millisecond}, "", "The tool pay timed out after 1 ms.", 2},
		"bad arguments": {
			wasmtest.Tool{Handler: echo, Parameters: json.RawMessage(`{"required":["to"]}`)}, "", "Invalid arguments: args.to is required", 2,
		},
	} {
		t.Run(name, func(t *testing.T) {
			test.tool.Name = "pay"
			agent := start(t, wasmtest.Options{Handler: inTurn(events(started, call, finished)), Tools: []wasmtest.Tool{test.tool}})
			part := send(t, agent).Messages[1].Parts[0]
			assert.Equal(t, test.result, string(part.Result))
			assert.Equal(t, test.error, part.Error)
			assert.Len(t, agent.Requests(), test.requests)
		})
	}
}

func TestWaitingForAPerson(t *testing.T) {
	ctx := t.Context()
	guarded := wasmtest.Tool{Name: "pay", NeedsApproval: true, Handler: func(context.Context, json.RawMessage) (any, error) { return "paid", nil }}
	for sent, test := range map[string]struct {
		tool    wasmtest.Tool
		respond func(*wasmtest.Agent) (wasmtest.State, error)
	}{
		`"content":"paid"`: {guarded, func(a *wasmtest.Agent) (wasmtest.State, error) { return a.Approve(ctx, "c") }},
		`Reason: Too much`: {guarded, func(a *wasmtest.Agent) (wasmtest.State, error) { return a.Decline(ctx, "c", "Too much") }},
		`"content":"cash"`: {wasmtest.Tool{Name: "pay"}, func(a *wasmtest.Agent) (wasmtest.State, error) {
			return a.Answer(ctx, wasmtest.ToolResult{ToolCallID: "c", Result: "cash"})
		}},
	} {
		t.Run(sent, func(t *testing.T) {
			agent := start(t, wasmtest.Options{Handler: inTurn(events(started, call, finished)), Tools: []wasmtest.Tool{test.tool}})
			require.Len(t, send(t, agent).PendingToolCalls, 1)
			state, err := test.respond(agent)
			require.NoError(t, err)
			assert.Empty(t, state.PendingToolCalls)
			assert.Equal(t, "Done", state.LastMessage().Content)
			assert.Contains(t, string(agent.Requests()[1]), sent)
		})
	}
}

func TestResume(t *testing.T) {
	agent := start(t, wasmtest.Options{Handler: inTurn(events(started,
		`{"type":"RUN_FINISHED","threadId":"t","runId":"r","outcome":{"type":"interrupt","interrupts":[{"id":"i","reason":"confirm"}]}}`,
	))})
	require.Equal(t, []wasmtest.Interrupt{{ID: "i", Reason: "confirm"}}, send(t, agent).Interrupts)

	_, err := agent.Resume(t.Context(), wasmtest.ResumeEntry{InterruptID: "other", Status: "resolved"})
	require.ErrorContains(t, err, `the interrupt "other" is not open`)

	state, err := agent.Resume(t.Context(), wasmtest.ResumeEntry{InterruptID: "i", Status: "resolved", Payload: true})
	require.NoError(t, err)
	assert.Empty(t, state.Interrupts)
	assert.Equal(t, fixture.Decode(t, []byte(`[{"interruptId":"i","status":"resolved","payload":true}]`)),
		member(t, string(agent.Requests()[1]), "resume"))
}

func TestAgentsInParallelDoNotMix(t *testing.T) {
	for i := range 4 {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			state := send(t, start(t, wasmtest.Options{Handler: events(started, say(t.Name()), finished)}))
			assert.Len(t, state.Messages, 2)
			assert.Equal(t, t.Name(), state.LastMessage().Content)
		})
	}
}

func TestNewNamesWhatIsWrong(t *testing.T) {
	wasm, handler := fixture.Wasm(t), inTurn()
	for cause, test := range map[string]struct {
		wasm    []byte
		options wasmtest.Options
	}{
		"either Options.Handler or Options.URL": {wasm, wasmtest.Options{}},
		"not a usable agui.wasm":                {[]byte("<html>"), wasmtest.Options{Handler: handler}},
		"does not export agui_version":          {[]byte("\x00asm\x01\x00\x00\x00"), wasmtest.Options{Handler: handler}},
		"messages must be an array":             {wasm, wasmtest.Options{Handler: handler, Messages: "Hi"}},
	} {
		_, err := wasmtest.New(test.wasm, test.options)
		assert.ErrorContains(t, err, cause)
	}
}
