package talk

import (
	"fmt"
	"strings"
)

// Outline gives a line for each message, ours or AG-UI's. Reasoning is in brackets. A call
// is name#id, then =result, ! if it failed, or ? if it waits for a person.
func Outline(messages any) (lines []string) {
	for _, message := range objects(messages) {
		words := []string{fmt.Sprint(message["role"], ":")}
		if id := message["toolCallId"]; id != nil {
			words = append(words, fmt.Sprint("#", id))
		}
		parts := objects(message["parts"])
		if content, isText := message["content"].(string); !isText {
			parts = objects(message["content"])
		} else if len(parts) == 0 && content != "" {
			words = append(words, content)
		}
		for _, part := range parts {
			words = append(words, outlinePart(part))
		}
		for _, call := range objects(message["toolCalls"]) {
			words = append(words, fmt.Sprint(call["function"].(map[string]any)["name"], "#", call["id"]))
		}
		lines = append(lines, strings.TrimSpace(strings.Join(words, " ")))
	}
	return lines
}

func outlinePart(part map[string]any) string {
	call := fmt.Sprint(part["name"], "#", part["id"])
	switch {
	case part["type"] == "text":
		return fmt.Sprint(part["text"])
	case part["type"] == "reasoning":
		return fmt.Sprint("(", part["reason"], ")")
	case part["type"] != "tool_call":
		return fmt.Sprint("[", part["type"], "]")
	case part["pending"] != nil:
		return call + "?"
	case part["status"] == "output-error":
		return call + "!"
	case part["status"] == "output-available":
		return fmt.Sprint(call, "=", part["rawResult"])
	}
	return call
}

func objects(list any) (found []map[string]any) {
	items, _ := list.([]any)
	for _, item := range items {
		found = append(found, item.(map[string]any))
	}
	return found
}
