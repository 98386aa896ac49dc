package reduce_test

import (
	"testing"

	. "github.com/agui-wasm/agui-wasm/core/internal/talk"
)

func TestEventsBecomeMessages(t *testing.T) {
	find := Call("find", "c")
	Run(t, map[string]Case{
		"one response is one message, in the order of arrival": {
			When:  All(Event(`{"type":"REASONING_MESSAGE_CHUNK","messageId":"r","delta":"Hm"}`), Say("A"), find, Result("c", "1"), Say("B"), Finish),
			Shown: "user: Q | assistant: (Hm) A find#c=1 B",
		},
		"an empty response is none":             {When: Finish, Shown: "user: Q"},
		"a response goes in front of the queue": {When: All(Send("2"), Say("A")), Shown: "user: Q | assistant: A | user: 2"},
		"a streamed user message divides a response": {
			When:  All(Say("A"), Event(`{"type":"TEXT_MESSAGE_CHUNK","messageId":"u","role":"user","delta":"2"}`), find),
			Shown: "user: Q | assistant: A | user: 2 | assistant: find#c",
		},
		"an id from an earlier turn starts a new message": {
			When: All(Say("A"), Finish, Send("2"), Say("A")), Shown: "user: Q | assistant: A | user: 2 | assistant: A",
		},
		"a result may come before its call":    {When: All(Result("c", "1"), find), Shown: "user: Q | assistant: find#c=1"},
		"a later result replaces the first":    {When: All(find, Result("c", "1"), Result("c", "2")), Shown: "user: Q | assistant: find#c=2"},
		"a failure ends a call with no result": {When: All(find, Fail), Shown: "user: Q | assistant: find#c!"},
		"a later run's result replaces that":   {When: All(find, Fail, Send("2"), Result("c", "1")), Shown: "user: Q | assistant: find#c=1 | user: 2"},
		"a result for a reused id goes to this turn's call": {
			When:  All(find, Result("c", "1"), Finish, Send("2"), find, Result("c", "2nd")),
			Shown: "user: Q | assistant: find#c=1 | user: 2 | assistant: find#c=2nd",
		},
		"a later run does not replace the app's answer": {
			When: All(Call("run", "c"), Finish, Return("c", "ours"), Result("c", "theirs")), Shown: "user: Q | assistant: run#c=ours | tool: #c ours",
		},
	})
}

func TestEventsChangeTheState(t *testing.T) {
	snapshot := func(state string) Step { return Event(`{"type":"STATE_SNAPSHOT","snapshot":` + state + `}`) }
	delta := func(operations string) Step { return Event(`{"type":"STATE_DELTA","delta":[` + operations + `]}`) }
	is := func(state string) map[string]string { return map[string]string{"agentState": state} }
	write, add := Do(`{"do":"setAgentState","path":["mine"],"value":1}`), `{"op":"add","path":"/b","value":2}`
	Run(t, map[string]Case{
		"a snapshot replaces it":                          {When: All(snapshot(`{"a":1}`), snapshot(`{"b":2}`)), State: is(`{"b":2}`)},
		"a delta patches it":                              {When: All(snapshot(`{"a":1}`), delta(add)), State: is(`{"a":1,"b":2}`)},
		"a delta that fails changes nothing":              {When: delta(add + `,{"op":"test","path":"/b","value":3}`), State: is(`{}`)},
		"a snapshot keeps a write made since the request": {When: All(write, snapshot(`{"a":1}`)), State: is(`{"a":1,"mine":1}`)},
		"unless it sets that path":                        {When: All(write, snapshot(`{"mine":2}`)), State: is(`{"mine":2}`)},
		"it drops a write that the request carried":       {When: All(Finish, write, Send("2"), snapshot(`{}`)), State: is(`{}`)},
		"going back keeps only the app's writes":          {When: All(delta(add), write, Say("A"), Finish, Regenerate), State: is(`{"mine":1}`)},
		"a handler's write goes back too":                 {When: All(Call("run", "c"), write, Return("c", "ok"), Regenerate), State: is(`{}`)},
	})
}
