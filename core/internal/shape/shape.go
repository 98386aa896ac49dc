// Package shape checks JSON against declared shapes, and strips what they do not know.
package shape

import (
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
)

// Shape describes a value.
type Shape struct {
	// Kind is the JSON type. Missing allows any.
	Kind jsonv.Kind
	// Name says in an error what was expected.
	Name string
	// Valid narrows the kind.
	Valid func(*jsonv.Value) bool
	// OneOf lists the known values of a string.
	OneOf []string
	// Item describes the items of an array. With Kind String, it allows such an array as well.
	Item *Shape
	// Fields and Shared describe an object's members. Others are stripped, unless Open is set.
	Fields, Shared []Field
	Open           bool
	// Tag names the member that chooses among Cases.
	Tag   string
	Cases []Case
	// Upgrade rewrites an older form before it is checked.
	Upgrade func(*jsonv.Value)
	// Stringify repairs a value of another kind by taking its JSON text.
	Stringify bool
}

// Case is one member of a union.
type Case struct {
	Tag   string
	Shape *Shape
}

// Field is a member of an object.
type Field struct {
	Name  string
	Shape *Shape
	Need  Need
	// Alias is another name that servers give it.
	Alias string
}

// Need says how much a field matters.
type Need uint8

// A field is optional by default, and a bad value can be repaired by dropping it.
const (
	Optional Need = 0
	// Expected: its absence is a fault, but one that can be repaired.
	Expected Need = 1
	// Vital: dropping a bad value would lose content.
	Vital Need = 2
	// Nullable: null is a proper way to leave it out.
	Nullable Need = 4
	// Wanted: as Expected, but its absence can be repaired even if it is Vital.
	Wanted   Need = 8
	Required      = Expected | Vital
)

// Problem is something that cleaning can repair.
type Problem uint8

// The problems.
const (
	UnknownField Problem = iota
	UnknownValue
	Absent
	BadValue
)

func (s *Shape) expected() string {
	if s.Name != "" {
		return s.Name
	}
	return [...]string{jsonv.Bool: "true or false", "a number", "a string", "an array", "an object"}[s.Kind]
}

// Field returns the declaration of an object's member, or nil.
func (s *Shape) Field(name string) *Field {
	for i := range len(s.Fields) + len(s.Shared) {
		if field := s.fieldAt(i); jsonv.SameKey(field.Name, name) {
			return field
		}
	}
	return nil
}

func (s *Shape) fieldAt(i int) *Field {
	if i < len(s.Fields) {
		return &s.Fields[i]
	}
	return &s.Shared[i-len(s.Fields)]
}

// The shapes of plain values. Taking their addresses lets the compiler lay out
// other packages' shapes as data, which is far smaller than code that builds them.
var (
	Any    = Shape{}
	Text   = Shape{Kind: jsonv.String}
	Flag   = Shape{Kind: jsonv.Bool}
	Object = Shape{Kind: jsonv.Object}
	Texts  = Shape{Kind: jsonv.Array, Item: &Text}
)
