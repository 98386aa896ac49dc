package history_test

import (
	"testing"

	. "github.com/agui-wasm/agui-wasm/core/internal/talk"
)

func TestMergingASnapshot(t *testing.T) {
	const (
		q    = `{"id":"Q","role":"user","content":"Q"}`
		a    = `{"id":"A","role":"assistant","content":"A"}`
		b    = `{"id":"B","role":"assistant","content":"B"}`
		call = `{"id":"m","role":"assistant","toolCalls":[{"id":"c","type":"function","function":{"name":"run","arguments":"{}"}}]}`
	)
	snapshot := func(messages string) Step { return Event(`{"type":"MESSAGES_SNAPSHOT","messages":[` + messages + `]}`) }
	Run(t, map[string]Case{
		"adds what is new":        {When: snapshot(q + "," + a), Shown: "user: Q | assistant: A"},
		"corrects text":           {When: All(Say("A"), snapshot(q+`,{"id":"A","role":"assistant","content":"Better"}`)), Shown: "user: Q | assistant: Better"},
		"knows a renamed message": {When: All(Say("A"), snapshot(q+`,{"id":"stored","role":"assistant","content":"A"}`)), Shown: "user: Q | assistant: A"},
		"removes what it omits":   {When: All(Say("A"), Say("B"), snapshot(q+","+b)), Shown: "user: Q | assistant: B"},
		"keeps the question":      {When: snapshot(a), Shown: "user: Q | assistant: A"},
		"keeps the queue":         {When: All(Send("2"), snapshot(q+","+a)), Shown: "user: Q | assistant: A | user: 2"},
		"keeps a call that waits": {When: All(Call("approve", "c"), snapshot(q)), Shown: "user: Q | assistant: approve#c?"},
		"keeps the app's answer, and runs nothing again": {
			When: All(Call("run", "c"), Finish, Return("c", "ok"), snapshot(q+","+call), Finish),
			Ran:  []string{"c"}, Shown: "user: Q | assistant: run#c=ok | tool: #c ok",
		},
		"does not take a stand-in for an answer": {
			When:  All(Call("run", "c"), Stop, Retry, snapshot(q+","+call+`,{"id":"r","role":"tool","toolCallId":"c","content":"The tool call did not complete."}`)),
			Shown: "user: Q | assistant: run#c!",
		},
		"leaves out the text that a retry left behind": {
			When: All(Say("A"), Fail, Retry, Say("B"), snapshot(q+","+a+","+b)), Shown: "user: Q | assistant: B",
		},
	})
}
