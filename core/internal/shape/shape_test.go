package shape_test

import (
	"testing"

	"github.com/agui-wasm/agui-wasm/core/internal/fault"
	"github.com/agui-wasm/agui-wasm/core/internal/jsontest"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
	"github.com/agui-wasm/agui-wasm/core/internal/shape"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var pet = &shape.Shape{Kind: jsonv.Object, Fields: []shape.Field{
	{Name: "name", Shape: &shape.Text, Need: shape.Required},
	{Name: "tame", Shape: &shape.Flag},
	{Name: "owner", Shape: &shape.Text, Need: shape.Nullable},
	{Name: "note", Shape: &shape.Shape{Kind: jsonv.String, Stringify: true}},
	{Name: "toys", Need: shape.Vital, Shape: &shape.Shape{Kind: jsonv.Array, Item: &shape.Shape{
		Kind: jsonv.Object, Tag: "type", Cases: []shape.Case{{Tag: "ball", Shape: &shape.Shape{Open: true, Fields: []shape.Field{
			{Name: "colour", Shape: &shape.Text, Need: shape.Expected},
		}}}},
	}}},
}}

func TestRepairs(t *testing.T) {
	for name, test := range map[string]struct {
		input, want string
		reported    []shape.Problem
	}{
		"null where it is allowed": {`{"name":"a","owner":null}`, `{"name":"a"}`, nil},
		"null where it is not":     {`{"name":"a","tame":null}`, `{"name":"a"}`, []shape.Problem{shape.Absent}},
		"two unknown fields":       {`{"x":1,"y":2,"name":"a"}`, `{"name":"a"}`, []shape.Problem{shape.UnknownField, shape.UnknownField}},
		"a bad optional value":     {`{"name":"a","tame":1}`, `{"name":"a"}`, []shape.Problem{shape.BadValue}},
		"an object for a string":   {`{"name":"a","note":{"b":1}}`, `{"name":"a","note":"{\"b\":1}"}`, []shape.Problem{shape.BadValue}},
		"an unknown case, then an item that lacks a field": {
			`{"name":"a","toys":[{"type":"bone"},{"type":"ball","x":1}]}`, `{"name":"a","toys":[{"type":"ball","x":1}]}`,
			[]shape.Problem{shape.UnknownValue, shape.Absent},
		},
	} {
		t.Run(name, func(t *testing.T) {
			var reported []shape.Problem
			cleaner := shape.Cleaner{Report: func(problem shape.Problem, _ string) *fault.Error {
				reported = append(reported, problem)
				return nil
			}}
			value := jsontest.Parse(t, test.input)
			keep, err := cleaner.Clean(value, pet, "pet")
			require.Nil(t, err)
			assert.True(t, keep)
			assert.JSONEq(t, test.want, string(value.Encode()))
			assert.Equal(t, test.reported, reported)
		})
	}
}

func TestErrorsInAnAppsValueNameThePlace(t *testing.T) {
	for input, want := range map[string]string{
		`[]`:                       `pet must be an object, but is []`,
		`{}`:                       `pet/name is missing`,
		`{"name":null}`:            `pet/name must be a string, but is null`,
		`{"name":"a","tame":"no"}`: `pet/tame must be true or false, but is "no"`,
		`{"name":"a","toys":[{}]}`: `pet/toys/0/type must be a string`,
		`{"name":"a","toys":[{"type":"ball"},{"type":"bone"}]}`: `pet/toys/1/type has the unknown value "bone"`,
	} {
		assert.Equal(t, fault.Invalid(want), shape.Check(jsontest.Parse(t, input), pet, "pet"))
	}
}
