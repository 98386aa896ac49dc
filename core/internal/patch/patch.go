// Package patch applies RFC 6902 JSON Patches, whole or not at all.
package patch

import (
	"slices"

	"github.com/agui-wasm/agui-wasm/core/internal/change"
	"github.com/agui-wasm/agui-wasm/core/internal/fault"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
	"github.com/agui-wasm/agui-wasm/core/internal/rounded"
)

// MaxSize is the most bytes that a document may hold.
const MaxSize = 64 << 20

// maxCopy is the most that one operation may copy, as a few that double the document would otherwise fill it.
const maxCopy = 2 << 20

// Document is a JSON value whose size is known.
type Document struct {
	Root *jsonv.Value
	Size int
	// Integers is kept up only if KeepsIntegers is set.
	Integers      rounded.List
	KeepsIntegers bool
}

// Check returns a Limit error if root cannot be a document.
func Check(root *jsonv.Value) *fault.Error {
	if root.Size() > MaxSize {
		return tooLarge()
	}
	if !root.Within(jsonv.MaxDepth) {
		return jsonv.TooDeep()
	}
	return nil
}

func tooLarge() *fault.Error {
	return fault.New(fault.Limit, "the state would be larger than 64 MiB. Keep large data elsewhere, and its URL in the state")
}

// place is a member of a container, or the root if the container is nil.
type place struct {
	container *jsonv.Value
	key       string
	index     int
	value     *jsonv.Value // nil if the place is vacant
	depth     int
}

// transaction is a document in the middle of a patch.
type transaction struct {
	Document
	log  *change.Log
	path change.Path // of the place found last
	base int
	undo []undoStep
}

type undoStep struct {
	place
	inserted, removed bool
}

// Apply runs a list of operations on the document, which lies at path in the state.
func (d *Document) Apply(operations *jsonv.Value, log *change.Log, path change.Path) *fault.Error {
	return d.transact(log, path, func(t *transaction) *fault.Error {
		for _, member := range operations.Members() {
			if err := t.run(member.Value); err != nil {
				return err.In(member.Value.GetStr("op") + " " + member.Value.GetStr("path"))
			}
		}
		return nil
	})
}

// Put sets the member at keys, making the objects that are missing on the way. A nil value removes it.
func (d *Document) Put(keys []string, value *jsonv.Value, log *change.Log, path change.Path) *fault.Error {
	return d.transact(log, path, func(t *transaction) *fault.Error {
		for depth := 0; ; depth++ {
			at, err := t.find(keys[:depth])
			switch {
			case err != nil:
				return err
			case depth < len(keys) && at.value.Kind() >= jsonv.Array:
				continue
			case value == nil && (depth < len(keys) || at.value == nil):
				return nil
			case value == nil:
				return t.remove(at)
			}
			for _, key := range slices.Backward(keys[depth:]) {
				value = jsonv.NewObject().Set(key, value)
			}
			return t.put(at, value, false)
		}
	})
}

func (d *Document) transact(log *change.Log, path change.Path, work func(*transaction) *fault.Error) *fault.Error {
	t := transaction{Document: *d, log: log, path: append(make(change.Path, 0, len(path)+4), path...), base: len(path)}
	mark := log.Mark()
	err := work(&t)
	if err == nil {
		*d = t.Document
		return nil
	}
	log.Rollback(mark)
	for i := len(t.undo) - 1; i >= 0; i-- {
		switch step := t.undo[i]; {
		case step.container.Kind() == jsonv.Object:
			step.container.Set(step.key, step.value)
		case step.inserted:
			step.container.Remove(step.index)
		case step.removed:
			step.container.Insert(step.index, step.value)
		default:
			step.container.Replace(step.index, step.value)
		}
	}
	return err
}

func (t *transaction) run(operation *jsonv.Value) *fault.Error {
	name, value := operation.GetStr("op"), operation.Get("value").Clone()
	keys, err := ParsePointer(operation.Get("path"))
	if err != nil {
		return err
	}
	switch name {
	case "move", "copy":
		if value, err = t.source(operation.Get("from"), keys, name == "move"); value == nil {
			return err
		}
	case "add", "replace", "test":
		if value == nil {
			return fault.Invalid("it has no value")
		}
	case "remove":
	default:
		return fault.Invalid("no such operation")
	}
	at, err := t.find(keys)
	switch {
	case err != nil:
		return err
	case name == "add" || name == "move" || name == "copy":
		return t.put(at, value, true)
	case at.value == nil:
		return missing()
	case name == "replace":
		return t.put(at, value, false)
	case name == "remove":
		return t.remove(at)
	case !jsonv.Equal(at.value, value):
		return fault.Invalid("the value differs")
	}
	return nil
}

// source returns what a move or copy carries, or nil if there is nothing more to do.
func (t *transaction) source(pointer *jsonv.Value, target []string, move bool) (*jsonv.Value, *fault.Error) {
	keys, err := ParsePointer(pointer)
	if err != nil {
		return nil, err
	}
	at, err := t.find(keys)
	switch {
	case err != nil:
		return nil, err
	case at.value == nil:
		return nil, missing()
	case !move && at.value.Size() > maxCopy:
		return nil, fault.New(fault.Limit, "it copies more than 2 MiB. Have the server send the value instead")
	case !move:
		return at.value.Clone(), nil
	case slices.Equal(keys, target):
		return nil, nil
	case len(keys) < len(target) && slices.Equal(keys, target[:len(keys)]):
		return nil, fault.Invalid("a value cannot move into itself")
	}
	return at.value, t.remove(at)
}

// hasRoom measures afresh before it refuses, as Size still counts white space that has since been dropped.
func (t *transaction) hasRoom(growth int) bool {
	if t.Size+growth > MaxSize {
		t.Size = t.Root.Size()
	}
	return t.Size+growth <= MaxSize
}

func missing() *fault.Error { return fault.Invalid("the path does not exist") }

func (t *transaction) find(keys []string) (place, *fault.Error) {
	t.path = t.path[:t.base]
	at := place{value: t.Root}
	for _, key := range keys {
		at = place{container: at.value, depth: at.depth + 1}
		switch at.container.Kind() {
		case jsonv.Object:
			at.key, at.value = key, at.container.Get(key)
			t.path = append(t.path, change.Key(key))
		case jsonv.Array:
			size := at.container.Len()
			if at.index = parseIndex(key, size); at.index < 0 {
				return at, fault.Invalid("the array has no index " + key)
			} else if at.index < size {
				at.value = at.container.At(at.index)
			}
			t.path = append(t.path, change.Index(at.index))
		default:
			return at, missing()
		}
	}
	return at, nil
}

// put stores value at the place. With shift, an array's item makes room instead of being replaced.
func (t *transaction) put(at place, value *jsonv.Value, shift bool) *fault.Error {
	inArray := at.container.Kind() == jsonv.Array
	insert := at.container != nil && (at.value == nil || shift && inArray)
	growth := value.Size()
	switch {
	case at.container == nil:
		t.Size = 0
	case insert:
		growth += at.container.Overhead(at.key)
	default:
		growth -= at.value.Size()
	}
	if growth > MaxSize || !t.hasRoom(growth) {
		return tooLarge()
	}
	t.Size += growth
	if !value.Within(jsonv.MaxDepth - at.depth) {
		return jsonv.TooDeep()
	}
	if insert && at.value != nil {
		t.noteIntegers(nil, value, rounded.Inserted)
	} else {
		t.noteIntegers(at.value, value, "")
	}
	if insert && inArray {
		t.log.Splice(t.path, 0, value)
	} else {
		t.log.Set(t.path, value)
	}
	switch {
	case at.container == nil:
		t.Root = value
		return nil
	case !inArray:
		at.container.Set(at.key, value)
	case insert:
		at.container.Insert(at.index, value)
	default:
		at.container.Replace(at.index, value)
	}
	t.undo = append(t.undo, undoStep{place: at, inserted: insert})
	return nil
}

func (t *transaction) noteIntegers(gone, come *jsonv.Value, shift string) {
	if t.KeepsIntegers {
		t.Integers.Note(t.path[t.base:], gone, come, shift)
	}
}

func (t *transaction) remove(at place) *fault.Error {
	switch at.container.Kind() {
	case jsonv.Missing:
		return t.put(at, jsonv.Raw(jsonv.Null, []byte("null")), false)
	case jsonv.Array:
		t.noteIntegers(at.value, nil, rounded.Removed)
		t.log.Splice(t.path, 1)
		at.container.Remove(at.index)
	default:
		t.noteIntegers(at.value, nil, "")
		t.log.Set(t.path, nil)
		at.container.Set(at.key, nil)
	}
	t.Size -= at.value.Size() + at.container.Overhead(at.key)
	t.undo = append(t.undo, undoStep{place: at, removed: true})
	return nil
}
