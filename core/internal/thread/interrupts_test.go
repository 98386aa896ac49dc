package thread_test

import (
	"testing"

	. "github.com/agui-wasm/agui-wasm/core/internal/talk"
)

func TestInterrupts(t *testing.T) {
	const resumed = "user: Q | i resolved"
	answer, closed := All(Interrupt("i"), Resume("i", "resolved")), map[string]string{"interrupts": `[]`}
	Run(t, map[string]Case{
		"answers wait for each other": {When: All(Interrupt("i", "j"), Resume("i", "resolved")), Sent: None},
		"answers go out together, also across a reload": {
			When: All(Interrupt("i", "j"), Resume("i", "resolved"), Reload, Resume("j", "cancelled")), Sent: []string{resumed + " | j cancelled"},
		},
		"they close as the resume goes out": {When: answer, Sent: []string{resumed}, State: closed},
		"a second answer is not sent":       {When: All(answer, Resume("i", "cancelled"), Finish), Sent: []string{resumed}},
		"the next turn has no resume":       {When: All(answer, Finish, Send("2")), Sent: []string{resumed, "user: Q | user: 2"}},
		"a failure that showed nothing opens them, for another answer": {
			When: All(answer, Fail, Resume("i", "cancelled")), Sent: []string{resumed, "user: Q | i cancelled"},
		},
		"a failure that showed something does not": {When: All(answer, Say("A"), Fail), State: closed},
		"nor does a stop":                          {When: All(answer, Stop), State: closed},
		"a cancelled one never opens":              {When: All(Interrupt("i"), Resume("i", "cancelled"), Fail), State: closed},
		"retry repeats the resume":                 {When: All(answer, Say("A"), Fail, Retry), Sent: []string{resumed, resumed}},
		"going back cancels them":                  {When: All(Say("A"), Interrupt("i"), Regenerate), Sent: []string{"user: Q | i cancelled"}, State: closed},
	})
}
