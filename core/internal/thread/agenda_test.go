package thread_test

import (
	"testing"

	. "github.com/agui-wasm/agui-wasm/core/internal/talk"
)

func TestWhenARequestGoesOut(t *testing.T) {
	const answered = "user: Q | assistant: run#c | tool: #c ok"
	withProps := Do(`{"do":"send","input":"2","forwardedProps":{"n":2}}`)
	Run(t, map[string]Case{
		"not while one is out":      {When: Send("2"), Sent: None},
		"not while a handler works": {When: All(Call("run", "c"), Finish, Send("2")), Sent: None},
		"not with nothing to carry": {When: All(Say("A"), Finish), Sent: None},
		"not after a stop":          {When: All(Send("2"), Stop), Sent: None},
		"input that passes over a question that shows": {
			When: All(Interrupt("i"), Send("2")), Sent: []string{"user: Q | user: 2 | i cancelled"},
		},
		"input waits for a later approval":  {When: All(Send("2"), Call("approve", "c"), Finish), Sent: None},
		"input waits for a later interrupt": {When: All(Send("2"), Interrupt("i")), Sent: None},
		"input still waits once what passed over the question is cancelled": {
			When: All(Send("2"), Call("approve", "c"), Send("3"), Do(`{"do":"cancelQueued","messageId":"3"}`), Finish), Sent: None,
		},
		"input alone":               {When: All(Send("2"), Send("3"), Finish), Sent: []string{"user: Q | user: 2 | user: 3"}},
		"answers alone":             {When: All(Call("run", "c"), Finish, Return("c", "ok")), Sent: []string{answered}},
		"answers wait for a person": {When: All(Call("run", "c"), Call("approve", "d"), Finish, Return("c", "ok")), Sent: None},
		"a resume goes before input that came before its question": {
			When: All(Send("2"), Interrupt("i"), Resume("i", "resolved"), Finish),
			Sent: []string{"user: Q | i resolved", "user: Q | user: 2"},
		},
		"answers go before input with other params": {
			When: All(Call("run", "c"), Finish, withProps, Return("c", "ok"), Finish),
			Sent: []string{answered, answered + ` | user: 2 | {"n":2}`},
		},
		"answers go with input that shares their params": {
			When: All(Call("run", "c"), Finish, Send("2"), Return("c", "ok")), Sent: []string{answered + " | user: 2"},
		},
		"input with other params goes in order": {
			When: All(withProps, Send("3"), Finish, Finish),
			Sent: []string{`user: Q | user: 2 | {"n":2}`, "user: Q | user: 2 | user: 3"},
		},
	})
}
