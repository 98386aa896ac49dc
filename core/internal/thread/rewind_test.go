package thread_test

import (
	"testing"

	. "github.com/agui-wasm/agui-wasm/core/internal/talk"
)

func TestRetry(t *testing.T) {
	const answered = "user: Q | assistant: run#c | tool: #c ok"
	Run(t, map[string]Case{
		"does nothing during a run":             {When: Retry, Sent: None},
		"does nothing after a success":          {When: All(Finish, Retry), Sent: None},
		"leaves partial text behind":            {When: All(Say("A"), Fail, Retry), Sent: []string{"user: Q"}, Shown: "user: Q"},
		"goes on after a stop":                  {When: All(Say("A"), Stop, Retry), Sent: []string{"user: Q"}},
		"goes on after a reload during the run": {When: All(Say("A"), Reload, Retry), Sent: []string{"user: Q"}},
		"sends what is unsent":                  {When: All(Send("2"), Stop, Retry), Sent: []string{"user: Q | user: 2"}},
		"keeps a call that has run": {
			When: All(Call("run", "c"), Return("c", "ok"), Say("A"), Fail, Retry), Sent: []string{answered}, Ran: []string{"c"},
		},
		"keeps a call whose handler was stopped": {
			When: All(Call("run", "c"), Stop, Retry), Ran: []string{"c"},
			Sent: []string{"user: Q | assistant: run#c | tool: #c The tool call did not complete."},
		},
		"keeps a call that the server has run": {
			When: All(Call("find", "c"), Result("c", "ok"), Say("A"), Fail, Retry), Sent: []string{"user: Q | assistant: find#c | tool: #c ok"},
		},
		"drops a call that nobody has run": {When: All(Call("find", "c"), Fail, Retry), Sent: []string{"user: Q"}},
		"is what regenerate does after a failure": {
			When: All(Call("run", "c"), Finish, Return("c", "ok"), Fail, Regenerate), Sent: []string{answered, answered},
		},
		"is not what regenerate does after a success": {
			When: All(Call("run", "c"), Finish, Return("c", "ok"), Finish, Regenerate), Sent: []string{answered, "user: Q"},
		},
	})
}
