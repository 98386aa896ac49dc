package tools_test

import (
	"testing"

	. "github.com/agui-wasm/agui-wasm/core/internal/talk"
)

const unanswered = "tool: #c The tool call did not complete."

var once = []string{"c"}

func TestWhenAHandlerRuns(t *testing.T) {
	start, approval := Event(`{"type":"TOOL_CALL_START","toolCallId":"c","toolCallName":"run"}`), All(Call("approve", "c"), Finish)
	Run(t, map[string]Case{
		"as soon as its arguments end":   {When: Call("run", "c"), Ran: once},
		"not for a call that is cut off": {When: All(start, Fail), Ran: None, Shown: "user: Q | assistant: run#c!"},
		"not with broken arguments":      {When: All(CallWith("run", "c", `{"n":`), Finish), Ran: None},
		"not against its schema":         {When: All(CallWith("run", "c", `{"n":"1"}`), Finish), Ran: None},
		"not with a rounded integer":     {When: All(CallWith("run", "c", `{"n":9007199254740993}`), Finish), Ran: None},
		"not for the server's tool":      {When: All(Call("find", "c"), Finish), Ran: None},
		"not before its approval":        {When: approval, Ran: None, Shown: "user: Q | assistant: approve#c?"},
		"once approved, after a reload":  {When: All(approval, Reload, Respond("c", true)), Ran: once},
		"not when declined":              {When: All(approval, Respond("c", false)), Ran: None},
		"not when passed over":           {When: All(approval, Send("2")), Ran: None, State: map[string]string{"pendingToolCalls": `[]`}},
		"not again after a reload":       {When: All(Call("run", "c"), Finish, Reload, Retry), Ran: once},
		"not again after its approval and a reload": {
			When: All(approval, Respond("c", true), Reload, Retry), Ran: once, State: map[string]string{"pendingToolCalls": `[]`},
		},
		"again for a later turn's call with its id": {
			When: All(Call("run", "c"), Finish, Return("c", "ok"), Finish, Send("2"), Call("run", "c"), Finish), Ran: []string{"c", "c"},
		},
	})
}

func TestWhatBecomesOfAResult(t *testing.T) {
	running := All(Call("run", "c"), Finish)
	round := func(id string) Step { return All(Call("run", id), Finish, Return(id, "ok")) }
	give := func(result string) Step {
		return Do(`{"do":"send","toolResults":[{"toolCallId":"c","result":"` + result + `"}]}`)
	}
	Run(t, map[string]Case{
		"results go together, in the order of their calls": {
			When: All(Call("run", "c"), Call("run", "d"), Finish, Return("d", "2"), Return("c", "1")),
			Sent: []string{"user: Q | assistant: run#c | tool: #c 1 | assistant: run#d | tool: #d 2"},
		},
		"a tool may ask for no follow-up": {When: All(Call("quiet", "c"), Finish, Return("c", "ok")), Sent: None},
		"a failed response has none":      {When: All(Call("run", "c"), Fail, Return("c", "ok")), Sent: None},
		"one after a stop is dropped": {
			When: All(running, Stop, Return("c", "late"), Send("2")), Sent: []string{"user: Q | assistant: run#c | " + unanswered + " | user: 2"},
		},
		"a handler's error is the answer": {When: All(running, Throw("c", "Broken")), Shown: `user: Q | assistant: run#c! | tool: #c {"error":"Broken"}`},
		"the app's first answer counts": {
			When: All(Call("ask", "c"), Finish, give("1"), give("2"), Finish), Sent: []string{"user: Q | assistant: ask#c | tool: #c 1"},
		},
		"it never settles an approval": {When: All(Call("approve", "c"), Finish, give("1")), Sent: None, Shown: "user: Q | assistant: approve#c?"},
		"rounds have a limit":          {When: All(round("a"), round("b"), round("c")), State: map[string]string{"status": `"failed"`, "canRetry": `true`}},
	})
}
