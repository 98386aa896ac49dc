package jsonv

import (
	"math"
	"slices"
	"strconv"
)

const largestSafeInteger = "9007199254740991"

// In a list of large integers, one of these in place of digits says that the entries before it are from before an
// array's item came or went at that path.
const (
	ItemInserted = "+"
	ItemRemoved  = "-"
)

// LargeIntegers lists the integers in v that JavaScript may round, each as [digits, ...path], or returns nil.
func LargeIntegers(v *Value, path ...string) (found *Value) {
	eachLargeInteger(v, path, func(number *Value, path []string) {
		found = Appended(found, IntegerEntry(string(number.text), path))
	})
	return found
}

// HasLargeInteger reports whether that list would have an entry.
func HasLargeInteger(v *Value) (has bool) {
	eachLargeInteger(v, nil, func(*Value, []string) { has = true })
	return has
}

// IntegerEntry returns an entry of such a list.
func IntegerEntry(digits string, path []string) *Value {
	entry := Appended(nil, NewString(digits))
	for _, key := range path {
		entry.Push(NewString(key))
	}
	return entry
}

func eachLargeInteger(v *Value, path []string, visit func(number *Value, path []string)) {
	switch {
	case v.Kind() == String || v == nil || v.text != nil && !hasManyDigits(v.text):
	case v.kind == Number && isLargeInteger(v.text):
		visit(v, path)
	default:
		for i, member := range v.Members() {
			if member.Value.kind == String {
				continue
			}
			if v.kind == Array {
				member.Key = strconv.Itoa(i)
			}
			eachLargeInteger(member.Value, append(path, member.Key), visit)
		}
	}
}

func isLargeInteger(number []byte) bool {
	if number[0] == '-' {
		number = number[1:]
	}
	return ScanDigits(number, 0) == len(number) &&
		(len(number) > len(largestSafeInteger) || len(number) == len(largestSafeInteger) && string(number) > largestSafeInteger)
}

// hasManyDigits is true of any text with sixteen digits in a row, as those cover one of the words that it tests.
func hasManyDigits(text []byte) bool {
	for i := 0; i+8 <= len(text); i += 8 {
		if nonDigits(word(text, i)) == 0 {
			return true
		}
	}
	return false
}

// RestoreIntegers gives the integers in root that have only been rounded their digits again, from a list of LargeIntegers.
// One that has moved is known by its value, unless several round to that.
func RestoreIntegers(root, integers *Value) {
	if integers.Len() == 0 {
		return
	}
	entries, byRounded := make([]integerEntry, integers.Len()), map[int][]byte{}
	for i := range entries {
		entry := &entries[i]
		if entry.read(integers.At(i).Members()); entry.exact == nil {
			continue
		}
		digits := entry.exact.text
		if other, known := byRounded[rounded(entry.exact)]; known && !slices.Equal(other, digits) {
			digits = nil
		}
		byRounded[rounded(entry.exact)] = digits
	}
	eachLargeInteger(root, nil, func(number *Value, _ []string) {
		if digits := byRounded[rounded(number)]; digits != nil {
			number.text = digits
		}
	})
	for i := range slices.Backward(entries) {
		entries[i].undo(root)
	}
	for i := range entries {
		entries[i].redo()
	}
}

func rounded(number *Value) int { return int(math.Float64bits(number.Float(0))) }

// integerEntry finds its place once the later shifts of arrays have been undone.
type integerEntry struct {
	mark  string
	path  []Member
	exact *Value

	array, item *Value
	index       int
}

func (e *integerEntry) read(fields []Member) {
	if len(fields) == 0 {
		return
	}
	e.mark, e.path = fields[0].Value.Str(), fields[1:]
	if exact, _ := ParseEscaped(fields[0].Value.Text()); exact.Kind() == Number {
		e.exact = exact
	}
}

func (e *integerEntry) undo(root *Value) {
	var array *Value
	e.item = root
	for _, step := range e.path {
		var err error
		if e.index, err = strconv.Atoi(step.Value.Str()); err != nil || e.item.Kind() != Array || uint(e.index) > uint(e.item.Len()) {
			array, e.item = nil, e.item.Get(step.Value.Str())
		} else if array, e.item = e.item, nil; e.index < array.Len() {
			e.item = array.At(e.index)
		}
	}
	switch {
	case array != nil && e.mark == ItemRemoved:
		array.Insert(e.index, True())
		e.array = array
	case array != nil && e.mark == ItemInserted && e.item != nil:
		array.Remove(e.index)
		e.array = array
	}
}

func (e *integerEntry) redo() {
	switch {
	case e.array != nil && e.mark == ItemRemoved:
		e.array.Remove(e.index)
	case e.array != nil:
		e.array.Insert(e.index, e.item)
	case e.exact != nil && e.item.Kind() == Number && rounded(e.exact) == rounded(e.item):
		e.item.text = e.exact.text
	}
}
