package jsonv

import (
	"bytes"
	"strconv"

	"github.com/agui-wasm/agui-wasm/core/internal/fault"
)

// MaxDepth is how deep JSON from outside may nest.
const MaxDepth = 512

// TooDeep returns the error for JSON that nests past MaxDepth.
func TooDeep() *fault.Error {
	return fault.New(fault.Limit, "JSON is nested more than 512 levels deep")
}

// Parse checks text and returns it as a value, which keeps text. Broken UTF-8
// and lone surrogates become U+FFFD, so that all that is passed on is well-formed.
func Parse(text []byte) (*Value, *fault.Error) { return Parser{Depth: MaxDepth}.Parse(text) }

// ParseLiteral returns a copy of text that is a number, true, false or null, or else nil.
func ParseLiteral(text []byte) *Value {
	if len(text) == 0 || scanLiteral(text, 0) < len(text) {
		return nil
	}
	return Raw(literalKind(text[0]), bytes.Clone(text))
}

func literalKind(first byte) Kind {
	switch {
	case first == 'n':
		return Null
	case first > '9':
		return Bool
	}
	return Number
}

// Parser is Parse with other settings.
type Parser struct {
	Depth int
	// IsUTF8 is set for text that is known to be.
	IsUTF8 bool
	// WillRead names the members that the caller is sure to look into. If it is set, the root, those
	// members and their items are split as they are checked, rather than scanned again for each level.
	WillRead func(key string) bool
}

// Parse checks text and returns it as a value.
func (p Parser) Parse(text []byte) (*Value, *fault.Error) {
	if !p.IsUTF8 {
		text = ValidUTF8(text)
	}
	c, root := checker{text: text, willRead: p.WillRead}, new(Value)
	end := c.value(SkipSpace(text, 0), p.Depth, root, p.WillRead != nil)
	switch {
	case c.err != nil:
		return nil, c.err
	case SkipSpace(text, end) < len(text):
		c.fail(SkipSpace(text, end))
		return nil, c.err
	case c.escapes == escapedSurrogates && nextLoneSurrogate(text, 0) >= 0:
		return p.Parse(replaceLoneSurrogates(text))
	}
	return root, nil
}

// checker validates text as RFC 8259 JSON, which jsonparser does not.
// Its methods return the position after what they have read, or -1 once err is set.
type checker struct {
	text     []byte
	willRead func(key string) bool
	escapes  Escapes
	err      *fault.Error
	slab     slab
	lowest   int // the least depth that was left at the start of a container
	// sizes has, by depth, how many members the last container had. Its neighbours tend to have as many.
	sizes [8]uint8
}

func (c *checker) fail(i int) int {
	if c.err = fault.Invalid("the JSON ends early"); i < len(c.text) {
		c.err.Message = "the JSON is broken at byte " + strconv.Itoa(i)
	}
	return -1
}

// value stores what it reads in into, unless that is nil.
func (c *checker) value(start, depth int, into *Value, split bool) int {
	text := c.text
	if start == len(text) {
		return c.fail(start)
	}
	var kind Kind
	var end int
	switch text[start] {
	case '"':
		end, escapes := ScanString(text, start+1)
		if end == len(text) || text[end] != '"' {
			return c.fail(end)
		}
		if c.escapes = max(c.escapes, escapes); into != nil {
			into.kind, into.plain, into.text = String, escapes == noEscapes, text[start+1:end:end]
		}
		return end + 1
	case '{', '[':
		if kind = Array; text[start] == '{' {
			kind = Object
		}
		if split {
			into.kind = kind
			return c.container(start, depth, into)
		}
		if into != nil {
			c.lowest = depth
		}
		if end = c.container(start, depth, nil); into != nil {
			into.height = uint16(depth - c.lowest + 1)
		}
	default:
		if end = scanLiteral(text, start); end == start {
			return c.fail(start)
		}
		kind = literalKind(text[start])
	}
	if into != nil && end >= 0 {
		into.kind, into.text = kind, text[start:end:end]
	}
	return end
}

func (c *checker) container(start, depth int, into *Value) int {
	if depth == 0 {
		c.err = TooDeep()
		return -1
	}
	c.lowest = min(c.lowest, depth)
	text := c.text
	closer := text[start] + 2 // '{' and '[' are two before their closers
	i := SkipSpace(text, start+1)
	if i < len(text) && text[i] == closer {
		return i + 1
	}
	size := &c.sizes[uint(depth)%uint(len(c.sizes))]
	expected := int(*size)
	if expected == 0 {
		expected = typical
	}
	for {
		var key []byte
		if closer == '}' {
			if i == len(text) || text[i] != '"' {
				return c.fail(i)
			}
			end, escapes := ScanString(text, i+1)
			if end == len(text) || text[end] != '"' {
				return c.fail(end)
			}
			if key = text[i+1 : end]; escapes != noEscapes {
				c.escapes, key = max(c.escapes, escapes), Unescape(key, nil)
			}
			if i = SkipSpace(text, end+1); i == len(text) || text[i] != ':' {
				return c.fail(i)
			}
			i = SkipSpace(text, i+1)
		}
		if into == nil {
			i = c.value(i, depth-1, nil, false)
		} else {
			nested := i < len(text) && text[i]|0x20 == '{'
			i = c.value(i, depth-1, c.slab.add(into, stringOf(key), expected), nested && (closer == ']' || c.willRead(stringOf(key))))
		}
		if i < 0 {
			return i
		}
		switch i = SkipSpace(text, i); {
		case i < len(text) && text[i] == ',':
			i = SkipSpace(text, i+1)
		case i < len(text) && text[i] == closer:
			if into != nil {
				*size = uint8(min(len(into.members), narrow))
			}
			return i + 1
		default:
			return c.fail(i)
		}
	}
}
