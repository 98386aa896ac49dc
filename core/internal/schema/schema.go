// Package schema checks tool arguments against the parts of JSON Schema that tools use.
package schema

import (
	"strconv"
	"unicode/utf8"

	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
	"github.com/agui-wasm/agui-wasm/core/internal/patch"
)

// A $ref that leads back to itself without descending into the value would never end.
const maxHops = 64

// Alternatives nested in alternatives can take exponential time. This many checks for each byte are allowed.
const stepsPerByte = 1000

type checker struct {
	root  *jsonv.Value
	steps int
}

// Check returns the first way in which args break the schema, or "".
func Check(schema, args *jsonv.Value) string {
	c := checker{root: schema, steps: stepsPerByte * (args.Size() + stepsPerByte)}
	problem := c.check(schema, args, 0)
	switch {
	case c.steps < 0:
		return "args are too costly to check against the schema"
	case problem == "":
		return ""
	}
	return "args" + problem
}

// check returns a problem as the path from value to its place, then a space and what is wrong there.
func (c *checker) check(schema, value *jsonv.Value, hops int) string {
	if c.steps--; c.steps < 0 || hops > maxHops {
		return " cannot be checked, as the schema refers to itself"
	}
	if schema.Kind() == jsonv.Bool && !schema.IsTrue() {
		return " is not allowed"
	}
	for _, keyword := range schema.Members() {
		if problem := c.keyword(schema, keyword.Key, keyword.Value, value, hops); problem != "" {
			return problem
		}
	}
	return ""
}

func (c *checker) keyword(schema *jsonv.Value, name string, rule, value *jsonv.Value, hops int) string {
	switch name {
	case "type":
		nullable := value.Kind() == jsonv.Null && schema.Get("nullable").IsTrue()
		return must(nullable || hasType(value, rule), "be of type ", rule)
	case "const":
		return must(jsonv.Equal(value, rule), "be ", rule)
	case "enum":
		listed := false
		for _, option := range rule.Members() {
			listed = listed || jsonv.Equal(value, option.Value)
		}
		return must(listed, "be one of ", rule)
	case "$ref":
		return c.check(c.resolve(rule.Str()), value, hops+1)
	case "allOf", "anyOf", "oneOf":
		return c.combine(name, rule, value, hops+1)
	case "required":
		for _, key := range rule.Members() {
			if value.Kind() == jsonv.Object && value.Get(key.Value.Str()) == nil {
				return "." + key.Value.Str() + " is required"
			}
		}
	case "properties", "additionalProperties":
		return c.properties(schema, name == "properties", value)
	case "items", "prefixItems":
		return c.items(schema, name, value)
	}
	return checkBound(schema, name, rule, value)
}

func must(holds bool, what string, rule *jsonv.Value) string {
	if holds {
		return ""
	}
	return " must " + what + jsonv.Excerpt(rule.Encode())
}

func hasType(value, rule *jsonv.Value) bool {
	for _, option := range rule.Members() {
		if hasType(value, option.Value) {
			return true
		}
	}
	if rule.Str() == "integer" && value.Kind() == jsonv.Number {
		const exact = 1 << 53 // every larger float is whole
		number := value.Float(0)
		return number > exact || number < -exact || number == float64(int64(number))
	}
	return rule.Str() == [...]string{jsonv.Null: "null", "boolean", "number", "string", "array", "object"}[value.Kind()]
}

// resolve returns nil, which allows anything, for a reference that is not local.
func (c *checker) resolve(ref string) *jsonv.Value {
	if ref == "" || ref[0] != '#' {
		return nil
	}
	var pointer []byte
	for i := 1; i < len(ref); i++ {
		next := ref[i]
		if next == '%' && i+2 < len(ref) {
			decoded, _ := strconv.ParseUint(ref[i+1:i+3], 16, 8)
			next, i = byte(decoded), i+2
		}
		pointer = append(pointer, next)
	}
	return patch.Resolve(c.root, jsonv.NewString(string(pointer)))
}

func (c *checker) combine(name string, options, value *jsonv.Value, hops int) string {
	matches := 0
	for _, option := range options.Members() {
		switch problem := c.check(option.Value, value, hops); {
		case problem == "" && name == "anyOf":
			return ""
		case problem == "":
			matches++
		case name == "allOf":
			return problem
		}
	}
	switch {
	case name == "allOf" || matches == 1:
		return ""
	case matches == 0:
		return " matches none of the forms in " + name
	}
	return " matches more than one form in oneOf"
}

func (c *checker) properties(schema *jsonv.Value, declared bool, value *jsonv.Value) string {
	// Patterns are not checked, so which properties are additional is not known.
	if value.Kind() != jsonv.Object || !declared && schema.Get("patternProperties") != nil {
		return ""
	}
	for _, member := range value.Members() {
		rule := schema.Get("properties").Get(member.Key)
		if (rule != nil) != declared {
			continue
		}
		if !declared {
			rule = schema.Get("additionalProperties")
		}
		if problem := c.check(rule, member.Value, 0); problem != "" {
			return "." + member.Key + problem
		}
	}
	return ""
}

func (c *checker) items(schema *jsonv.Value, name string, value *jsonv.Value) string {
	if value.Kind() != jsonv.Array {
		return ""
	}
	rule := schema.Get(name)
	for i, item := range value.Members() {
		itemRule := rule
		switch {
		case rule.Kind() == jsonv.Array && i < rule.Len():
			itemRule = rule.At(i)
		case rule.Kind() == jsonv.Array || i < schema.Get("prefixItems").Len():
			continue
		}
		if problem := c.check(itemRule, item.Value, 0); problem != "" {
			return "[" + strconv.Itoa(i) + "]" + problem
		}
	}
	return ""
}

var bounds = [...]struct {
	keyword   string
	kind      jsonv.Kind
	sign      float64 // 1 for a lower bound, -1 for an upper
	exclusive string  // the keyword that forbids the bound itself
	demand    string
}{
	{"minimum", jsonv.Number, 1, "exclusiveMinimum", "be at least "},
	{"maximum", jsonv.Number, -1, "exclusiveMaximum", "be at most "},
	{"exclusiveMinimum", jsonv.Number, 1, "exclusiveMinimum", "be more than "},
	{"exclusiveMaximum", jsonv.Number, -1, "exclusiveMaximum", "be less than "},
	{"minLength", jsonv.String, 1, "", "have a length of at least "},
	{"maxLength", jsonv.String, -1, "", "have a length of at most "},
	{"minItems", jsonv.Array, 1, "", "have a length of at least "},
	{"maxItems", jsonv.Array, -1, "", "have a length of at most "},
	{"minProperties", jsonv.Object, 1, "", "have a size of at least "},
	{"maxProperties", jsonv.Object, -1, "", "have a size of at most "},
}

func checkBound(schema *jsonv.Value, name string, rule, value *jsonv.Value) string {
	for _, bound := range bounds {
		if bound.keyword != name || bound.kind != value.Kind() || rule.Kind() != jsonv.Number {
			continue
		}
		measure := value.Float(float64(value.Len() + utf8.RuneCountInString(value.Str())))
		margin := (measure - rule.Float(0)) * bound.sign
		exclusive := name == bound.exclusive || schema.Get(bound.exclusive).IsTrue() // the latter is draft 4
		return must(margin > 0 || margin == 0 && !exclusive, bound.demand, rule)
	}
	return ""
}
