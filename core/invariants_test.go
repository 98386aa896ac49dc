package core_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/agui-wasm/agui-wasm/internal/host"
	"github.com/agui-wasm/agui-wasm/internal/mirror"
	"github.com/agui-wasm/agui-wasm/internal/scenario"
)

// The text before an error's first colon names the rule, so that shrinking can keep to one failure.
func same(rule string, want, got any) error {
	if reflect.DeepEqual(want, got) {
		return nil
	}
	return fmt.Errorf("%s:\nwant %s\ngot  %s", rule, encode(want), encode(got))
}

// checkState holds after every call.
func checkState(session *host.Session) error {
	text, err := session.Ask(host.Command{"do": "getState"})
	if err != nil {
		return err
	}
	state, err := mirror.Decode(text)
	if err != nil {
		return err
	}
	if err := same("the applied changes differ from the core's state", state, any(session.State())); err != nil {
		return err
	}
	seen, pending := map[any]bool{}, []map[string]any{}
	for _, message := range objects(session.State()["messages"]) {
		pending = append(pending, slices.DeleteFunc(objects(message["parts"]), func(part map[string]any) bool { return part["pending"] == nil })...)
		if seen[message["id"]] {
			return fmt.Errorf("two messages have one id: %s", text)
		}
		seen[message["id"]] = true
		if err := checkMessage(message, session.Loading()); err != nil {
			return fmt.Errorf("%w: %s", err, encode(message))
		}
	}
	return same("pendingToolCalls differs from the parts that wait", sortedTexts(pending), sortedTexts(objects(session.State()["pendingToolCalls"])))
}

func sortedTexts(parts []map[string]any) (texts []string) {
	for _, part := range parts {
		texts = append(texts, encode(part))
	}
	slices.Sort(texts)
	return texts
}

func objects(list any) []map[string]any {
	items, _ := list.([]any)
	found := make([]map[string]any, len(items))
	for i, item := range items {
		found[i], _ = item.(map[string]any)
	}
	return found
}

func checkMessage(message map[string]any, loading bool) error {
	parts := objects(message["parts"])
	if message["role"] == "assistant" && len(parts) == 0 {
		return errors.New("an assistant message is empty")
	}
	var content strings.Builder
	for _, part := range parts {
		switch {
		case !loading && (part["status"] == "streaming" || part["status"] == "input-streaming"):
			return errors.New("a part streams while the agent is at rest")
		case part["type"] == "text" && part["text"] == "", part["type"] == "reasoning" && part["reason"] == "":
			return errors.New("a part is empty")
		case part["type"] == "text":
			fmt.Fprint(&content, part["text"])
		}
	}
	if content.String() != message["content"] {
		return errors.New("content is not the text of the parts")
	}
	return nil
}

type wireMessage struct {
	ID, Role, ToolCallID string
	Content              any
	ToolCalls            []struct {
		ID       string
		Function struct{ Arguments string }
	}
}

// checkRequest holds for a request that a model provider would accept.
func checkRequest(body []byte) error {
	var request struct {
		Messages []wireMessage
		Resume   []json.RawMessage
	}
	if _, err := mirror.Decode(body); err != nil {
		return err
	}
	decoder := json.NewDecoder(strings.NewReader(string(body)))
	decoder.UseNumber()
	if err := decoder.Decode(&request); err != nil {
		return fmt.Errorf("a request has a field of the wrong type: %w: %s", err, body)
	}
	if problem := requestProblem(request.Messages, request.Resume != nil); problem != "" {
		return fmt.Errorf("a request has %s: %s", problem, body)
	}
	return nil
}

func isUser(message wireMessage) bool { return message.Role == "user" }

// requestProblem lets a call go unanswered for a resume, or in the last turn if that has waited for the app.
func requestProblem(messages []wireMessage, resumes bool) string {
	waited := false
	for _, message := range messages {
		waited = !isUser(message) && (waited || message.Role == "tool")
	}
	seen := map[string]bool{"": true}
	var owed []string
	for i, message := range append(messages, wireMessage{ID: "the end of the request"}) {
		switch answered := slices.Index(owed, message.ToolCallID); {
		case seen[message.ID]:
			return "a message id that is empty or used twice"
		case message.Role == "tool" && answered < 0:
			return "an answer that does not follow its call"
		case message.Role == "tool":
			owed = slices.Delete(owed, answered, answered+1)
		case len(owed) > 0 && !resumes && (!waited || slices.ContainsFunc(messages[min(i, len(messages)):], isUser)):
			return "a call with no answer"
		case message.Role == "activity":
			return "an activity message"
		case message.Role == "assistant" && message.ToolCalls == nil && (message.Content == nil || message.Content == ""):
			return "an empty assistant message"
		default:
			owed = nil
		}
		seen[message.ID] = true
		for _, call := range message.ToolCalls {
			if !json.Valid([]byte(call.Function.Arguments)) {
				return "arguments that do not parse"
			}
			owed = append(owed, call.ID)
		}
	}
	return ""
}

// checkCuts holds for two players that got the same bytes in different pieces.
func checkCuts(uncut, cut *player) error {
	return cmp.Or(uncut.err, cut.err, checkAlike("cuts change", uncut, cut))
}

func checkAlike(culprit string, a, b *player) error {
	return cmp.Or(
		same(culprit+" the state", masked(a.State()), masked(b.State())),
		same(culprit+" the requests", a.requests, b.requests),
		same(culprit+" what the app is told", masked(a.calls), masked(b.calls)),
	)
}

func masked(value any) string { return string(scenario.Mask([]byte(encode(value)))) }

// checkRoundTrip holds for an agent at rest. It uses the player up.
func checkRoundTrip(original *player) error {
	restored := newPlayer(whole)
	if original.configuration != nil {
		restored.command(original.configuration)
	}
	saved := original.export()
	if !restored.command(host.Command{"do": "importThread", "saved": saved}) {
		_, refusal := restored.Ask(host.Command{"do": "importThread", "saved": saved})
		return cmp.Or(restored.err, fmt.Errorf("an exported thread cannot be imported: %w: %s", refusal, saved))
	}
	if err := same("export and import change the thread", meaning(saved), meaning(restored.export())); err != nil {
		return err
	}
	want, got := nextRequest(original), nextRequest(restored)
	return cmp.Or(original.err, restored.err, same("export and import change the next request", want, got))
}

// meaning decodes a saved thread. A rawResult that lists content parts may spell them in any key order.
func meaning(saved []byte) any {
	thread, _ := decode(saved).(map[string]any)
	messages := objects(thread["messages"])
	for _, step := range objects(thread["steps"]) {
		messages = append(messages, objects(step["messages"])...)
	}
	for _, message := range messages {
		for _, part := range objects(message["parts"]) {
			raw, _ := part["rawResult"].(string)
			if list, isList := decode([]byte(raw)).([]any); isList {
				part["rawResult"] = list
			}
		}
	}
	return thread
}

// checkImport holds for any text.
func checkImport(saved string) error {
	p := newPlayer(whole).busy()
	before := encode(p.State())
	if !p.command(host.Command{"do": "importThread", "saved": saved}) || p.err != nil {
		return cmp.Or(p.err, same("a refused thread changes the state", decode([]byte(before)), any(p.State())))
	}
	return checkRoundTrip(p)
}

func nextRequest(p *player) any {
	p.requests = nil
	p.play(script{`{"do":"send","input":"next","messageId":"next","metadata":{"runId":"next"}}`}).settle()
	if len(p.requests) == 0 {
		p.check(errors.New("a send makes no request"))
		return nil
	}
	request := decode([]byte(p.requests[0])).(map[string]any)
	resume, _ := request["resume"].([]any) // whose order means nothing
	slices.SortFunc(resume, func(a, b any) int { return strings.Compare(encode(a), encode(b)) })
	return request
}

// checkScript plays a script whole and in small pieces, and checks every invariant.
func checkScript(lines script) error {
	uncut, cut := newPlayer(whole).play(lines).settle(), newPlayer(1+len(lines)%13).play(lines).settle()
	if err := checkCuts(uncut, cut); err != nil {
		return err
	}
	return checkRoundTrip(uncut)
}

func ruleOf(err error) string {
	rule, _, _ := strings.Cut(fmt.Sprint(err), ":")
	return rule
}

// shrink drops lines from a failing script for as long as it breaks the same rule.
func shrink(check func(script) error, lines script) script {
	rule := ruleOf(check(lines))
	for before := 0; before != len(lines); {
		before = len(lines)
		for i := len(lines) - 1; i >= 0; i-- {
			if shorter := slices.Delete(slices.Clone(lines), i, i+1); ruleOf(check(shorter)) == rule {
				lines = shorter
			}
		}
	}
	return lines
}
