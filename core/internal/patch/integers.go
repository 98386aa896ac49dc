package patch

import (
	"strconv"

	"github.com/agui-wasm/agui-wasm/core/internal/change"
	"github.com/agui-wasm/agui-wasm/core/internal/fault"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
)

// bytesPerEntry is about what an entry takes. A list that has gained more bytes than its document has is made afresh.
const bytesPerEntry = 32

// Integers is the list of a document's integers that the host's copy has rounded. A patch only adds to it, so that
// the cost follows the patch.
type Integers struct {
	List *jsonv.Value
	// Untold is set if the host lacks some of it.
	Untold bool

	told    int // entries that the host has
	changes int // entries that have come or gone out of date since the list was made
	stale   bool
}

// Forget has the list made afresh before the host is next told.
func (i *Integers) Forget() { i.stale, i.Untold = true, true }

// Tidy does so if it may have entries that are out of date.
func (i *Integers) Tidy() {
	if i.changes > 0 {
		i.Forget()
	}
}

// take adds the entries of a patch. A nil one stands for some that have gone out of date.
func (i *Integers) take(entries []*jsonv.Value) {
	for _, entry := range entries {
		if i.changes++; entry != nil {
			i.List, i.Untold = jsonv.Appended(i.List, entry), true
		}
	}
}

// TellIntegers writes the member of a "save" effect that brings the host's list up to date.
func (d *Document) TellIntegers(w *jsonv.Writer) {
	i := d.Integers
	if i.stale || i.changes*bytesPerEntry > d.Size {
		*i = Integers{List: jsonv.LargeIntegers(d.Root)}
	}
	if i.told == 0 {
		w.Key("integers").Value(i.List)
	} else {
		w.Key("moreIntegers").Open('[')
		for _, entry := range i.List.Members()[i.told:] {
			w.Value(entry.Value)
		}
		w.Close(']')
	}
	i.told, i.Untold = i.List.Len(), false
}

// PutRounded is Put for a value from the host, whose large integers get their digits again.
func (d *Document) PutRounded(keys []string, value *jsonv.Value, log *change.Log, path change.Path) *fault.Error {
	i := d.Integers
	known, changes := i.List.Len(), i.changes
	err := d.Put(keys, value, log, path)
	if value != nil && i.changes > changes {
		for i.List.Len() > known {
			i.List.Remove(i.List.Len() - 1)
		}
		jsonv.RestoreIntegers(d.Root, i.List)
		i.Forget()
	}
	return err
}

func (t *transaction) hasIntegers() bool {
	return t.Integers != nil && t.Integers.List.Len()+len(t.integers) > 0
}

// noteIntegers records what happens at the place found last: one value goes and another comes, or an array's items shift.
func (t *transaction) noteIntegers(gone, come *jsonv.Value, shift string) {
	if t.hasIntegers() && shift != "" {
		t.integers = append(t.integers, jsonv.IntegerEntry(shift, t.keys()))
	} else if t.hasIntegers() && jsonv.HasLargeInteger(gone) {
		t.integers = append(t.integers, nil)
	}
	if t.Integers != nil && jsonv.HasLargeInteger(come) {
		for _, entry := range jsonv.LargeIntegers(come, t.keys()...).Members() {
			t.integers = append(t.integers, entry.Value)
		}
	}
}

func (t *transaction) keys() (keys []string) {
	for _, step := range t.path[t.base:] {
		if step.Index >= 0 {
			step.Key = strconv.Itoa(step.Index)
		}
		keys = append(keys, step.Key)
	}
	return keys
}
