// Package rounded keeps the digits of a document's integers that the host's copy has rounded.
package rounded

import (
	"strconv"

	"github.com/agui-wasm/agui-wasm/core/internal/change"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
)

// In place of digits, one of these says that an array's item has come or gone at that path since the entries before.
const (
	Inserted = "+"
	Removed  = "-"
)

// bytesPerEntry is about what an entry takes. A list that has gained more bytes than its document has is made afresh.
const bytesPerEntry = 32

// List has an entry [digits, ...path] for each integer. A change to the document only adds to it, so that the cost
// follows the change. A copy of a List marks a point to go back to.
type List struct {
	Entries []jsonv.Member
	// Changes counts the entries that have come or gone out of date since it was made.
	Changes int
	// Untold is set if the host lacks some of it.
	Untold bool

	told  int
	stale bool
}

// Forget has it made afresh before the host is next told.
func (l *List) Forget() { l.stale, l.Untold = true, true }

// Note records what happens at a path: one value goes and another comes, and an array's items may shift.
func (l *List) Note(path change.Path, gone, come *jsonv.Value, shift string) {
	if len(l.Entries) > 0 && shift != "" {
		l.add(shift, keysOf(path))
	} else if len(l.Entries) > 0 && jsonv.LargeInteger(gone) != nil {
		l.Changes++
	}
	if jsonv.LargeInteger(come) != nil {
		l.addAll(come, keysOf(path))
	}
}

func (l *List) addAll(value *jsonv.Value, path []string) {
	jsonv.EachLargeInteger(value, path, func(number *jsonv.Value, path []string) { l.add(string(number.Text()), path) })
}

func (l *List) add(first string, path []string) {
	entry := jsonv.Appended(nil, jsonv.NewString(first))
	for _, key := range path {
		entry.Push(jsonv.NewString(key))
	}
	l.Entries, l.Changes, l.Untold = append(l.Entries, jsonv.Member{Value: entry}), l.Changes+1, true
}

func keysOf(path change.Path) []string {
	keys := make([]string, len(path))
	for i, step := range path {
		if keys[i] = step.Key; step.Index >= 0 {
			keys[i] = strconv.Itoa(step.Index)
		}
	}
	return keys
}

// Tell writes the member of a "save" effect that brings the host's list up to date with a document of that size.
func (l *List) Tell(w *jsonv.Writer, root *jsonv.Value, size int) {
	if l.stale || l.Changes*bytesPerEntry > size {
		*l = List{}
		l.addAll(root, nil)
		l.Changes = 0
	}
	name := "integers"
	if l.told > 0 {
		name = "moreIntegers"
	}
	w.Key(name).Open('[')
	for ; l.told < len(l.Entries); l.told++ {
		w.Value(l.Entries[l.told].Value)
	}
	w.Close(']')
	l.Untold = false
}
