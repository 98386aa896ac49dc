package wasmtest

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"time"

	"github.com/agui-wasm/agui-wasm/core"
	"github.com/agui-wasm/agui-wasm/internal/host"
)

// Options needs either Handler or URL. The rest is optional.
type Options struct {
	// Handler is served on a loopback port until Close, and gets POST requests for "/".
	Handler http.Handler
	// URL is the endpoint of a server that is running.
	URL string
	// Client is used with URL. The default is http.DefaultClient.
	Client *http.Client
	// Header is added to each request.
	Header http.Header

	Tools []Tool
	// Strict fails a run at the first breach of the protocol, which otherwise is repaired with a warning.
	Strict bool
	// IdleTimeout is the longest wait for a byte. The default is five minutes.
	IdleTimeout time.Duration

	// ThreadID is random by default.
	ThreadID string
	// Messages is the history to start from: anything whose JSON is a list of AG-UI messages, or a []Message.
	Messages any
	// AgentState is the state to start from. The default is an empty object.
	AgentState any
	// Context and ForwardedProps go out with each request.
	Context        []ContextEntry
	ForwardedProps any

	// OnState is called as a run goes on, after each piece of the response and each outcome of a tool.
	// It may call the agent's methods, to act as a person would during a run.
	OnState func(State)
}

// SendParams adds to what Options gives. With Input, the additions belong to that turn: its
// follow-ups, retries and branches. Without, they belong to one request.
type SendParams struct {
	Input          string
	Context        []ContextEntry
	ForwardedProps any
	// Header is left out of Agent.Export.
	Header http.Header
}

func (p SendParams) command() host.Command {
	headers := map[string]string{}
	for name, values := range p.Header {
		headers[strings.ToLower(name)] = strings.Join(values, ", ")
	}
	return host.Command{
		"do": "send", "input": p.Input, "context": p.Context, "forwardedProps": p.ForwardedProps, "headers": headers,
	}
}

// Tool is a frontend tool. Its result goes back to the server in a follow-up request.
type Tool struct {
	Name        string
	Description string
	// Parameters is a JSON Schema, as a json.RawMessage or a map. Arguments that break it never reach Handler.
	Parameters any
	// Handler runs on a goroutine of its own. Its context ends on a timeout, a stop and Close.
	// Without one, a call waits in State.PendingToolCalls for Agent.Answer.
	Handler func(ctx context.Context, args json.RawMessage) (any, error)
	// NeedsApproval makes a call wait in State.PendingToolCalls for Agent.Approve or Agent.Decline.
	NeedsApproval bool
	// NoFollowUp keeps the result from the server, as for a tool that only shows something.
	NoFollowUp bool
	// Timeout is one minute by default.
	Timeout time.Duration
}

// ContextEntry is a fact that the app tells the agent.
type ContextEntry struct {
	Description string `json:"description"`
	Value       string `json:"value"`
}

// ToolResult answers a call with a result or an error.
type ToolResult struct {
	ToolCallID string `json:"toolCallId"`
	Result     any    `json:"result,omitempty"`
	Error      string `json:"error,omitempty"`
}

// ResumeEntry answers an interrupt.
type ResumeEntry struct {
	InterruptID string `json:"interruptId"`
	// Status is "resolved" or "cancelled".
	Status  string `json:"status"`
	Payload any    `json:"payload,omitempty"`
}

func (o Options) client() *http.Client { return cmp.Or(o.Client, http.DefaultClient) }

func (o Options) opening() host.Command {
	thread := map[string]any{"version": core.FormatVersion, "threadId": o.ThreadID, "messages": []any{}}
	if o.Messages != nil {
		thread["messages"] = messageList(o.Messages)
	}
	if o.AgentState != nil {
		thread["state"] = o.AgentState
	}
	return host.Command{"do": "importThread", "saved": thread}
}

func (o Options) configuration() host.Command {
	tools := make([]map[string]any, len(o.Tools))
	for i, tool := range o.Tools {
		tools[i] = map[string]any{
			"type": "frontend", "name": tool.Name, "description": tool.Description, "parameters": tool.Parameters,
			"hasHandler": tool.Handler != nil, "needsApproval": tool.NeedsApproval, "followUp": !tool.NoFollowUp,
			"timeout": milliseconds(tool.Timeout),
		}
	}
	return host.Command{
		"do": "configure", "tools": tools, "strict": o.Strict, "autoContinue": true, "events": []string{"warning"},
		"context": o.Context, "forwardedProps": o.ForwardedProps,
		"endpoint": map[string]any{"idleTimeout": milliseconds(o.IdleTimeout)},
	}
}

// milliseconds returns nil, which the core reads as its default, for no duration.
func milliseconds(duration time.Duration) any {
	if duration == 0 {
		return nil
	}
	return max(1, duration.Milliseconds())
}

// callTool takes the last tool with the name, as the core does.
func (o Options) callTool(ctx context.Context, call host.Effect) (any, error) {
	var found Tool
	for _, tool := range o.Tools {
		if tool.Name == call.ToolCallName {
			found = tool
		}
	}
	return found.Handler(ctx, call.Args)
}
