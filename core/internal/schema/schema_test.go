package schema_test

import (
	"testing"

	"github.com/agui-wasm/agui-wasm/core/internal/jsontest"
	"github.com/agui-wasm/agui-wasm/core/internal/schema"
	"github.com/agui-wasm/agui-wasm/internal/fixture"
	"github.com/stretchr/testify/assert"
)

func TestKeywords(t *testing.T) {
	for _, test := range []struct{ schema, good, bad, problem string }{
		{`{"type":"string"}`, `""`, `1`, `args must be of type "string"`},
		{`{"type":"integer"}`, `2.0`, `2.5`, `args must be of type "integer"`},
		{`{"type":"integer"}`, `1e300`, `"2"`, `args must be of type "integer"`},
		{`{"type":["boolean","null"]}`, `null`, `0`, `args must be of type ["boolean","null"]`},
		{`{"type":"object","nullable":true}`, `null`, `[]`, `args must be of type "object"`},
		{`{"const":{"a":1}}`, `{"a":1.0}`, `{}`, `args must be {"a":1}`},
		{`{"enum":["c",1]}`, `"\u0063"`, `"1"`, `args must be one of ["c",1]`},
		{`{"required":["a"]}`, `{"a":null}`, `{"b":1}`, `args.a is required`},
		{`{"properties":{"a":{"items":{"minimum":1}}}}`, `{"a":[1],"b":0}`, `{"a":[1,0]}`, `args.a[1] must be at least 1`},
		{`{"additionalProperties":false,"properties":{"a":true}}`, `{"a":1}`, `{"a":1,"b":2}`, `args.b is not allowed`},
		{`{"prefixItems":[{"type":"string"}],"items":{"type":"number"}}`, `["a",1]`, `["a","b"]`, `args[1] must be of type "number"`},
		{`{"items":[{"const":1}]}`, `[1,2]`, `[2]`, `args[0] must be 1`},
		{`{"maximum":5}`, `5`, `5.1`, `args must be at most 5`},
		{`{"exclusiveMinimum":0}`, `0.1`, `0`, `args must be more than 0`},
		{`{"exclusiveMaximum":0}`, `-1`, `0`, `args must be less than 0`},
		{`{"maxLength":2}`, `"😀好"`, `"abc"`, `args must have a length of at most 2`},
		{`{"minItems":1}`, `"not a list"`, `[]`, `args must have a length of at least 1`},
		{`{"maxProperties":1}`, `{"a":1}`, `{"a":1,"b":2}`, `args must have a size of at most 1`},
		{`{"allOf":[{"minimum":1},{"maximum":2}]}`, `2`, `3`, `args must be at most 2`},
		{`{"anyOf":[{"const":1},{"minimum":1}]}`, `1`, `0`, `args matches none of the forms in anyOf`},
		{`{"oneOf":[{"const":1},{"minimum":1}]}`, `2`, `1`, `args matches more than one form in oneOf`},
		{`{"$ref":"#/$defs/a%20b~1c","$defs":{"a b/c":{"const":1}}}`, `1`, `2`, `args must be 1`},
		{`{"type":"array","items":{"$ref":"#"}}`, fixture.Nested(200), `[[1]]`, `args[0][0] must be of type "array"`},
	} {
		t.Run(test.schema, func(t *testing.T) {
			rules := jsontest.Parse(t, test.schema)
			assert.Empty(t, schema.Check(rules, jsontest.Parse(t, test.good)))
			assert.Equal(t, test.problem, schema.Check(rules, jsontest.Parse(t, test.bad)))
		})
	}
}

func TestRulesThatAreNotCheckedAllowAnything(t *testing.T) {
	for _, rules := range []string{
		`{"$ref":"other.json"}`,
		`{"properties":{"a":{"pattern":"^x$","format":"email"}}}`,
		`{"patternProperties":{"^a":true},"additionalProperties":false}`,
	} {
		assert.Empty(t, schema.Check(jsontest.Parse(t, rules), jsontest.Parse(t, `{"a":"b"}`)), rules)
	}
}

func TestSchemasThatWouldNeverEnd(t *testing.T) {
	for rules, problem := range map[string]string{
		`{"$ref":"#"}`:                          "refers to itself",
		`{"anyOf":[{"$ref":"#"},{"$ref":"#"}]}`: "too costly",
	} {
		assert.Contains(t, schema.Check(jsontest.Parse(t, rules), jsontest.Parse(t, `{}`)), problem)
	}
}
