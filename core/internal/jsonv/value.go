// Package jsonv holds JSON values that are parsed only as far as they are read.
//
// A container keeps its validated text until a member is asked for, and a
// string stays escaped, so passing a value on is a copy of bytes. A nil *Value
// is a missing one, and every reading method accepts it.
package jsonv

import (
	"slices"
	"strconv"

	"github.com/buger/jsonparser"
)

// Kind is the JSON type of a value.
type Kind uint8

// The kinds. Missing is the kind of a nil *Value.
const (
	Missing Kind = iota
	Null
	Bool
	Number
	String
	Array
	Object
)

// Value is one JSON value. Its text is never overwritten, so values may share it.
type Value struct {
	kind    Kind
	plain   bool   // it is a string that is known to have no escapes
	height  uint16 // how deep the containers in its text nest, or 0 if that is not known
	holes   int32  // how many of the members are vacant, and have no value
	text    []byte // without quotes for a string; nil for an expanded container
	members []Member
	wide    *wide
}

// Member is an entry of an object, or with an empty key of an array.
type Member struct {
	Key   string
	Value *Value
}

// Raw wraps text that is known to be valid JSON of that kind; for a string, its escaped body.
func Raw(kind Kind, text []byte) *Value {
	return &Value{kind: kind, text: slices.Clip(text)}
}

// NewObject returns an empty object.
func NewObject() *Value { return &Value{kind: Object} }

// NewArray returns an empty array.
func NewArray() *Value { return &Value{kind: Array} }

// NewString returns s as a value.
func NewString(s string) *Value { return Raw(String, Escape(s)) }

// Verbatim returns a string that is only to be read with Str or Bytes, and so need not be escaped.
func Verbatim(text []byte) *Value { return &Value{kind: String, plain: true, text: text} }

// NewInt returns n as a value.
func NewInt(n int) *Value { return Raw(Number, strconv.AppendInt(nil, int64(n), 10)) }

// Appended adds an item to an array that is made on first use.
func Appended(array, item *Value) *Value {
	if array == nil {
		array = NewArray()
	}
	array.Push(item)
	return array
}

// True returns the value true.
func True() *Value { return Raw(Bool, bytesOf("true")) }

// Kind returns the JSON type.
func (v *Value) Kind() Kind {
	if v == nil {
		return Missing
	}
	return v.kind
}

// Text returns the escaped body of a string or the literal of another scalar.
func (v *Value) Text() []byte {
	if v == nil {
		return nil
	}
	return slices.Clip(v.text)
}

// Str returns the contents of a string, and "" for any other kind.
func (v *Value) Str() string { return stringOf(v.Bytes()) }

// Bytes is Str for a caller that does not change them.
func (v *Value) Bytes() []byte {
	switch {
	case v.Kind() != String:
		return nil
	case v.plain:
		return v.text
	}
	return Unescape(v.text, nil)
}

// IsTrue reports whether v is true.
func (v *Value) IsTrue() bool { return v.Kind() == Bool && v.text[0] == 't' }

// Float returns a number's value, and fallback for any other kind.
func (v *Value) Float(fallback float64) float64 {
	if v.Kind() != Number {
		return fallback
	}
	number, _ := strconv.ParseFloat(stringOf(v.text), 64) // out of range gives ±Inf, as in JavaScript
	return number
}

// Int returns a number's value held within 32 bits, and fallback for any other kind.
func (v *Value) Int(fallback int) int {
	if v.Kind() != Number {
		return fallback
	}
	if len(v.text) > len("999999999") || ScanDigits(v.text, 0) < len(v.text) {
		return int(max(-1<<31, min(v.Float(0), 1<<31-1)))
	}
	number := 0
	for _, digit := range v.text {
		number = number*10 + int(digit-'0')
	}
	return number
}

// Extend appends escaped text to a string.
func (v *Value) Extend(escaped []byte) { v.text, v.plain = append(v.text, escaped...), false }

var kinds = [...]Kind{
	jsonparser.String: String, jsonparser.Number: Number, jsonparser.Object: Object,
	jsonparser.Array: Array, jsonparser.Boolean: Bool, jsonparser.Null: Null,
}
