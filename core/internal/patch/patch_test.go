package patch_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/agui-wasm/agui-wasm/core/internal/change"
	"github.com/agui-wasm/agui-wasm/core/internal/fault"
	"github.com/agui-wasm/agui-wasm/core/internal/jsontest"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
	"github.com/agui-wasm/agui-wasm/core/internal/patch"
	"github.com/agui-wasm/agui-wasm/internal/fixture"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type edit func(*patch.Document, *change.Log, change.Path) *fault.Error

// run requires that the host's copy follows the document, and that a failure changes neither.
func run(t *testing.T, root *jsonv.Value, work edit) (string, *fault.Error) {
	before := root.Encode()
	document, replica := patch.Document{Root: root, Size: root.Size()}, jsontest.NewReplica(t, before)
	err := work(&document, &replica.Log, replica.Path())
	replica.Expect(t, document.Root)
	if err != nil {
		require.Equal(t, fixture.Decode(t, before), fixture.Decode(t, document.Root.Encode()), "a failed patch changes nothing")
	}
	return string(document.Root.Encode()), err
}

func applying(operations *jsonv.Value) edit {
	return func(document *patch.Document, log *change.Log, path change.Path) *fault.Error {
		return document.Apply(operations, log, path)
	}
}

func TestJSONPatchTestSuite(t *testing.T) {
	for file, text := range fixture.PublicData(t, "json-patch", "*.json") {
		var tests []struct {
			Doc, Patch, Expected json.RawMessage
			Comment, Error       string
			Disabled             bool
		}
		require.NoError(t, json.Unmarshal(text, &tests))
		for i, test := range tests {
			if test.Disabled {
				continue
			}
			t.Run(fmt.Sprint(file, " ", i, " ", test.Comment), func(t *testing.T) {
				got, err := run(t, jsontest.Parse(t, string(test.Doc)), applying(jsontest.Parse(t, string(test.Patch))))
				if test.Error != "" {
					assert.NotNil(t, err, test.Error)
				} else if assert.Nil(t, err) {
					assert.JSONEq(t, string(test.Expected), got)
				}
			})
		}
	}
}

const sample = `{"a":{"b":1},"list":[1,2,3]}`

var patches = map[string]struct{ operations, want, problem string }{
	"a copy that is then changed": {
		operations: `[{"op":"copy","from":"/a","path":"/c"},{"op":"replace","path":"/c/b","value":2}]`,
		want:       `{"a":{"b":1},"c":{"b":2},"list":[1,2,3]}`,
	},
	"a move within an array": {operations: `[{"op":"move","from":"/list/0","path":"/list/-"}]`, want: `{"a":{"b":1},"list":[2,3,1]}`},
	"a move to the root":     {operations: `[{"op":"move","from":"/a","path":""}]`, want: `{"b":1}`},
	"escaped and prototype keys": {
		operations: `[{"op":"replace","path":"","value":{}},{"op":"add","path":"/~01~1","value":1},{"op":"add","path":"/__proto__","value":2}]`,
		want:       `{"~1/":1,"__proto__":2}`,
	},
	"every kind of change, then a failed test": {
		operations: `[{"op":"add","path":"/list/1","value":9},{"op":"remove","path":"/a/b"},{"op":"replace","path":"/list/0","value":{}},` +
			`{"op":"move","from":"/list","path":"/a/list"},{"op":"replace","path":"","value":7},{"op":"test","path":"","value":8}]`,
		problem: "the value differs",
	},
	"a move into itself":      {operations: `[{"op":"move","from":"/a","path":"/a/b"}]`, problem: "move /a/b: a value cannot move into itself"},
	"a move to nowhere":       {operations: `[{"op":"move","from":"/a","path":"/x/y"}]`, problem: "the path does not exist"},
	"an index that overflows": {operations: `[{"op":"add","path":"/list/18446744073709551617","value":0}]`, problem: "no index"},
	"a broken escape":         {operations: `[{"op":"remove","path":"/a~2"}]`, problem: "not a JSON Pointer"},
	"a value that ends up too deep": {
		operations: `[{"op":"add","path":"/a/b","value":` + fixture.Nested(510) + `},{"op":"copy","from":"","path":"/c"}]`,
		problem:    "nested more than 512",
	},
}

func TestApply(t *testing.T) {
	for name, test := range patches {
		t.Run(name, func(t *testing.T) {
			got, err := run(t, jsontest.Parse(t, sample), applying(jsontest.Parse(t, test.operations)))
			if test.problem != "" {
				require.NotNil(t, err)
				assert.Contains(t, err.Message, test.problem)
			} else if assert.Nil(t, err) {
				assert.JSONEq(t, test.want, got)
			}
		})
	}
}

func TestCopiesThatDoubleTheStateHitTheLimit(t *testing.T) {
	operations := "[" + strings.Repeat(`{"op":"copy","from":"","path":"/-"},`, 40) + `{"op":"remove","path":"/0"}]`
	_, err := run(t, jsontest.Parse(t, `["`+strings.Repeat("x", 1000)+`"]`), applying(jsontest.Parse(t, operations)))
	require.NotNil(t, err)
	assert.Equal(t, fault.Limit, err.Kind)
}

func TestPut(t *testing.T) {
	for name, test := range map[string]struct {
		keys  []string
		value *jsonv.Value
		want  string
	}{
		"missing objects":        {[]string{"a", "x", "y"}, jsonv.True(), `{"a":{"b":1,"x":{"y":true}},"list":[1,2,3]}`},
		"through a number":       {[]string{"a", "b", "c"}, jsonv.True(), `{"a":{"b":{"c":true}},"list":[1,2,3]}`},
		"an item":                {[]string{"list", "1"}, jsonv.True(), `{"a":{"b":1},"list":[1,true,3]}`},
		"the end of an array":    {[]string{"list", "3"}, jsonv.True(), `{"a":{"b":1},"list":[1,2,3,true]}`},
		"the root":               {nil, jsonv.True(), `true`},
		"no value":               {[]string{"a", "b"}, nil, `{"a":{},"list":[1,2,3]}`},
		"no value and no member": {[]string{"x", "y"}, nil, sample},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := run(t, jsontest.Parse(t, sample), func(document *patch.Document, log *change.Log, path change.Path) *fault.Error {
				return document.Put(test.keys, test.value, log, path)
			})
			require.Nil(t, err)
			assert.JSONEq(t, test.want, got)
		})
	}
}

func FuzzApply(f *testing.F) {
	for _, test := range patches {
		f.Add([]byte(sample), []byte(test.operations))
		f.Add([]byte(`{"a":[{"b":[]}],"list":{"0":null,"-":"s"}}`), []byte(test.operations))
	}
	f.Fuzz(func(t *testing.T, document, patchText []byte) {
		root, _ := jsonv.Parse(document)
		operations, _ := jsonv.Parse(patchText)
		if root == nil || operations.Kind() != jsonv.Array {
			t.Skip("only parsed values reach a patch")
		}
		// With a last operation that cannot succeed, all the others must be undone.
		doomed := operations.Clone()
		doomed.Push(jsonv.NewObject())
		_, err := run(t, root, applying(doomed))
		require.NotNil(t, err)
		if after, err := run(t, root, applying(operations)); err == nil {
			require.Nil(t, patch.Check(jsontest.Parse(t, after)))
		}
	})
}

func TestSizeStaysTrueWhileValuesAreCopiedReadAndRemoved(t *testing.T) {
	root := jsontest.Parse(t, `{"list":[1,2,3,{"a":"b"}]}`)
	document, replica := patch.Document{Root: root, Size: root.Size()}, jsontest.NewReplica(t, root.Encode())
	for range 100 {
		operations := jsontest.Parse(t, `[{"op":"copy","from":"/list","path":"/copy"},
			{"op":"test","path":"/copy/3/a","value":"b"}, {"op":"remove","path":"/copy"}]`)
		require.Nil(t, document.Apply(operations, &replica.Log, replica.Path()))
	}
	assert.Equal(t, len(document.Root.Encode()), document.Size)
}

func TestRemovalsInARowAreOneChange(t *testing.T) {
	const first, second = `{"op":"remove","path":"/0"}`, `{"op":"remove","path":"/1"}`
	root := jsontest.Parse(t, `[0,1,2,3,4,5,6,7,8,9,10,11,12,13,14]`)
	document, replica := patch.Document{Root: root, Size: root.Size()}, jsontest.NewReplica(t, root.Encode())
	require.Nil(t, document.Apply(jsontest.Parse(t, "["+strings.Repeat(first+",", 11)+second+"]"), &replica.Log, replica.Path()))
	require.NotNil(t, document.Apply(jsontest.Parse(t, "["+second+","+second+","+second+"]"), &replica.Log, replica.Path()))
	_, reply := replica.Sync(t)
	assert.JSONEq(t, `[[2,0,"value",0,[11]],[2,1,1,[1]]]`, reply)
	replica.Expect(t, document.Root)
}
