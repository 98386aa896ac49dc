// Package mirror keeps a host's copy of the state from the changes that the core records.
//
// Unlike the TypeScript applier it works in place, and refuses a change that does not fit.
package mirror

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/agui-wasm/agui-wasm/core"
)

// Mirror is a JSON object, as Decode gives it, that changes are applied to.
type Mirror struct {
	Root map[string]any

	last []any // the changes since the last one that shared no path
}

// Decode parses well-formed JSON text and keeps its numbers as json.Number.
func Decode(text []byte) (any, error) {
	if !utf8.Valid(text) || !json.Valid(text) {
		return nil, fmt.Errorf("not well-formed JSON: %q", text)
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var value any
	err := decoder.Decode(&value)
	return value, err
}

// Apply applies the changes in a reply's list, and returns its other entries.
func (m *Mirror) Apply(reply []byte) (others []any, err error) {
	if len(reply) == 0 {
		return nil, nil
	}
	decoded, err := Decode(reply)
	if err != nil {
		return nil, err
	}
	list, _ := decoded.([]any)
	var path []any
	var operand any
	for _, entry := range list {
		if text, repeats := entry.(string); repeats {
			return others, m.Repeat([]byte(text))
		}
		fields, isChange := entry.([]any)
		if !isChange {
			others = append(others, entry)
			continue
		}
		nameKeys(fields[2 : len(fields)-1])
		if integer(fields[1]) == 0 {
			m.last = nil
		}
		m.last = append(m.last, entry)
		if given := fields[len(fields)-1]; given != nil || core.Operation(integer(fields[0])) != core.OpAppend {
			operand = given
		}
		if path, err = m.change(path, fields, operand); err != nil {
			return nil, fmt.Errorf("%w, in %s", err, reply)
		}
	}
	return others, nil
}

func nameKeys(steps []any) {
	for i, step := range steps {
		if number, ok := step.(json.Number); ok && number[0] == '-' {
			steps[i] = core.CommonKey(integer(step))
		}
	}
}

// Repeat applies the appends that ended the last list again, with text as each operand.
func (m *Mirror) Repeat(text []byte) (err error) {
	if !utf8.Valid(text) || len(m.last) == 0 {
		return fmt.Errorf("cannot repeat %v with %q", m.last, text)
	}
	var path []any
	for _, entry := range m.last {
		fields, isChange := entry.([]any)
		if !isChange || core.Operation(integer(fields[0])) != core.OpAppend {
			return fmt.Errorf("only appends can be repeated, not %v", entry)
		}
		if path, err = m.change(path, fields, string(text)); err != nil {
			return err
		}
	}
	return nil
}

// change returns the path that it wrote to, whose start the next change may share.
func (m *Mirror) change(previous, fields []any, operand any) ([]any, error) {
	shared := integer(fields[1])
	if shared > 0 && shared >= len(previous) {
		return nil, fmt.Errorf("%v shares more than the containers of %v", fields, previous)
	}
	path := append(previous[:shared], fields[2:len(fields)-1]...)
	operation := core.Operation(integer(fields[0]))
	if operation == core.OpCopy {
		steps, _ := operand.([]any)
		nameKeys(steps)
		text, _ := json.Marshal(valueAt(m.Root, operand))
		operand, _ = Decode(text)
		operation = core.OpSet
	}
	if _, ok := edit(m.Root, path, operation, operand); !ok {
		return nil, fmt.Errorf("the change %v does not fit the state at %v", fields, path)
	}
	return path, nil
}

// edit returns container after the change, as an array may move.
func edit(container any, path []any, operation core.Operation, operand any) (any, bool) {
	step := path[0]
	value, exists := member(container, step)
	ok := true
	switch {
	case len(path) > 1:
		value, ok = edit(value, path[1:], operation, operand)
	case operation == core.OpSet:
		value = operand
	case operation == core.OpAppend:
		value, ok = concatenate(value, operand)
	case operation == core.OpJoin:
		value, ok = join(container)
	case operation == core.OpSplice:
		return splice(container, integer(step), operand)
	case operation == core.OpDelete:
		object, isObject := container.(map[string]any)
		delete(object, fmt.Sprint(step))
		return object, isObject
	default:
		ok = false
	}
	if !ok {
		return nil, false
	}
	return store(container, step, value, exists)
}

func store(container, step, value any, exists bool) (any, bool) {
	switch container := container.(type) {
	case map[string]any:
		key, isKey := step.(string)
		container[key] = value
		return container, isKey
	case []any:
		if !exists {
			return append(container, value), integer(step) == len(container)
		}
		container[integer(step)] = value
		return container, true
	}
	return nil, false
}

func member(container, step any) (value any, exists bool) {
	if key, isKey := step.(string); isKey {
		object, _ := container.(map[string]any)
		value, exists = object[key]
		return value, exists
	}
	if array, _ := container.([]any); uint(integer(step)) < uint(len(array)) {
		return array[integer(step)], true
	}
	return nil, false
}

func concatenate(start, end any) (string, bool) {
	first, firstIsText := start.(string)
	second, secondIsText := end.(string)
	return first + second, firstIsText && secondIsText
}

func join(message any) (joined string, ok bool) {
	parts, ok := valueAt(message, []any{"parts"}).([]any)
	for i := 0; ok && i < len(parts); i++ {
		if valueAt(parts[i], []any{"type"}) == "text" {
			joined, ok = concatenate(joined, valueAt(parts[i], []any{"text"}))
		}
	}
	return joined, ok
}

func valueAt(value, path any) any {
	steps, _ := path.([]any)
	for _, step := range steps {
		value, _ = member(value, step)
	}
	return value
}

func splice(container any, at int, operand any) (any, bool) {
	array, isArray := container.([]any)
	arguments, _ := operand.([]any)
	if !isArray || len(arguments) == 0 || at < 0 || at+integer(arguments[0]) > len(array) {
		return nil, false
	}
	return slices.Replace(array, at, at+integer(arguments[0]), arguments[1:]...), true
}

// integer returns -1 for what is not a whole number.
func integer(value any) int {
	number, _ := value.(json.Number)
	whole, err := number.Int64()
	if err != nil {
		return -1
	}
	return int(whole)
}
