package jsonv

import (
	"strconv"

	"github.com/agui-wasm/agui-wasm/core/internal/fault"
)

// Writer builds JSON text and puts in the commas.
type Writer struct {
	Bytes []byte
}

func (w *Writer) separate() {
	if n := len(w.Bytes); n > 0 {
		if last := w.Bytes[n-1]; last != '{' && last != '[' && last != ':' {
			w.Bytes = append(w.Bytes, ',')
		}
	}
}

// Grow makes room for n more bytes.
func (w *Writer) Grow(n int) {
	if cap(w.Bytes)-len(w.Bytes) < n {
		w.Bytes = append(make([]byte, 0, len(w.Bytes)+n), w.Bytes...)
	}
}

// Open starts a container with '{' or '['.
func (w *Writer) Open(bracket byte) *Writer {
	w.separate()
	return w.Close(bracket)
}

// Close ends a container with '}' or ']'.
func (w *Writer) Close(bracket byte) *Writer {
	w.Bytes = append(w.Bytes, bracket)
	return w
}

// Key starts an object's member.
func (w *Writer) Key(key string) *Writer { return w.Str(key).Close(':') }

// Str writes a string.
func (w *Writer) Str(s string) *Writer {
	if len(s) > shortString {
		return w.Escaped(Escape(s))
	}
	// Most are keys, for which one loop beats a scan and a copy.
	before := len(w.Bytes)
	room := w.quotes(len(s))
	for i := range room {
		c := s[i]
		if c < ' ' || c == '"' || c == '\\' {
			w.Bytes = w.Bytes[:before]
			return w.Escaped(Escape(s))
		}
		room[i] = c
	}
	return w
}

const shortString = 16

// quotes writes a pair of quotes, and returns the n bytes between them to be filled in.
func (w *Writer) quotes(n int) []byte {
	w.separate()
	start := len(w.Bytes)
	if cap(w.Bytes)-start < n+2 {
		w.Grow(max(n+2, start/2, 64))
	}
	w.Bytes = w.Bytes[:start+n+2]
	quoted := w.Bytes[start:]
	quoted[0], quoted[n+1] = '"', '"'
	return quoted[1 : n+1]
}

// Escaped writes a string from its escaped body.
func (w *Writer) Escaped(body []byte) *Writer {
	copy(w.quotes(len(body)), body)
	return w
}

// Int writes a number.
func (w *Writer) Int(n int) *Writer {
	w.separate()
	if uint(n) < 10 {
		return w.Close('0' + byte(n))
	}
	w.Bytes = strconv.AppendInt(w.Bytes, int64(n), 10)
	return w
}

// Bool writes true or false.
func (w *Writer) Bool(set bool) *Writer { return w.Literal(strconv.FormatBool(set)) }

// Literal writes text that is JSON already.
func (w *Writer) Literal(text string) *Writer {
	w.separate()
	w.Bytes = append(w.Bytes, text...)
	return w
}

// Value writes v, or null if it is missing.
func (w *Writer) Value(v *Value) *Writer {
	switch {
	case v == nil:
		return w.Literal("null")
	case v.kind == String:
		return w.Escaped(v.text)
	case v.text != nil:
		return w.Literal(stringOf(v.text))
	case v.kind == Object:
		return w.Open('{').Members(v).Close('}')
	}
	return w.Open('[').Members(v).Close(']')
}

// Members writes the members of a container into the one that is open.
func (w *Writer) Members(v *Value) *Writer {
	for _, member := range v.Members() {
		if v.kind == Object {
			w.Key(member.Key)
		}
		w.Value(member.Value)
	}
	return w
}

// Field writes a member unless v is missing.
func (w *Writer) Field(key string, v *Value) *Writer {
	if v == nil {
		return w
	}
	return w.Key(key).Value(v)
}

// StrField writes a member that is a string.
func (w *Writer) StrField(key, s string) *Writer { return w.Key(key).Str(s) }

// OptionalStr is StrField, unless s is empty.
func (w *Writer) OptionalStr(key, s string) *Writer {
	if s == "" {
		return w
	}
	return w.StrField(key, s)
}

// Flag writes a member that is true, if it is.
func (w *Writer) Flag(key string, set bool) *Writer {
	if !set {
		return w
	}
	return w.Key(key).Literal("true")
}

// Encode returns v as JSON text.
func (v *Value) Encode() []byte {
	w := Writer{Bytes: make([]byte, 0, v.Size()+1)}
	return w.Value(v).Bytes
}

// Stringify returns a string as it is, and any other value as a string of its JSON text.
func (v *Value) Stringify() *Value {
	if v.Kind() == String {
		return v
	}
	return NewString(stringOf(v.Encode()))
}

// ParseEscaped parses the JSON text held in the body of a string.
func ParseEscaped(body []byte) (*Value, *fault.Error) {
	return Parser{Depth: MaxDepth, IsUTF8: true}.Parse(Unescape(body, nil))
}
