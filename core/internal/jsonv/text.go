package jsonv

import (
	"bytes"
	"unicode/utf8"

	"github.com/buger/jsonparser"
)

const unitEscapeLen = len(`\u0000`)

// Escape returns s as the body of a JSON string. The result may share s's memory and must not be changed.
func Escape(s string) []byte {
	if indexSpecial(bytesOf(s), 0) == len(s) {
		return bytesOf(s)
	}
	quoted := jsonparser.Escape(s)
	return quoted[1 : len(quoted)-1 : len(quoted)-1]
}

// Unescape decodes a valid string body, into scratch if that is large enough. It may return escaped itself.
func Unescape(escaped, scratch []byte) []byte {
	if indexSpecial(escaped, 0) == len(escaped) {
		return escaped
	}
	text, _ := jsonparser.Unescape(escaped, scratch)
	return text
}

// ValidUTF8 returns text, or a copy with U+FFFD for its broken sequences if it has any.
func ValidUTF8(text []byte) []byte {
	if utf8.Valid(text) {
		return text
	}
	return bytes.ToValidUTF8(text, bytesOf("\uFFFD"))
}

// Excerpt returns the start of text, to be quoted in a message.
func Excerpt(text []byte) string {
	const most = 200
	text = bytes.Trim(text, " \t\r\n")
	if len(text) > most {
		return string(bytes.ToValidUTF8(text[:most], nil)) + "…"
	}
	return string(ValidUTF8(text))
}

// escapedUnit returns the UTF-16 unit that a \u escape at i stands for, or -1.
func escapedUnit(text []byte, i int) int {
	if i+unitEscapeLen > len(text) || text[i] != '\\' || text[i+1] != 'u' {
		return -1
	}
	unit := 0
	for _, c := range text[i+2 : i+unitEscapeLen] {
		switch {
		case c-'0' <= 9:
			unit = unit<<4 | int(c-'0')
		case c|0x20-'a' <= 5:
			unit = unit<<4 | int(c|0x20-'a'+10)
		default:
			return -1
		}
	}
	return unit
}

func isHigh(unit int) bool { return unit>>10 == 0xD800>>10 }

func isLow(unit int) bool { return unit>>10 == 0xDC00>>10 }

// nextLoneSurrogate returns the position of the first escaped half of a pair from i on, or -1.
func nextLoneSurrogate(text []byte, i int) int {
	for i = indexSpecial(text, i); i < len(text); i = indexSpecial(text, i) {
		switch unit := escapedUnit(text, i); {
		case isHigh(unit) && isLow(escapedUnit(text, i+unitEscapeLen)):
			i += 2 * unitEscapeLen
		case isHigh(unit) || isLow(unit):
			return i
		case text[i] == '\\':
			i += 2
		default:
			i++
		}
	}
	return -1
}

// replaceLoneSurrogates keeps every offset, and copies text only if it has to change it.
func replaceLoneSurrogates(text []byte) []byte {
	i := nextLoneSurrogate(text, 0)
	if i >= 0 {
		text = bytes.Clone(text)
	}
	for ; i >= 0; i = nextLoneSurrogate(text, i) {
		copy(text[i:], `\ufffd`)
	}
	return text
}

// Joiner mends surrogate pairs that were split between the pieces of one string.
type Joiner struct {
	held []byte
}

// Next takes a piece of a string body and returns what can be shown of it:
// without a trailing high surrogate, and with U+FFFD for other lone halves.
func (j *Joiner) Next(escaped []byte) []byte {
	if j.held != nil {
		escaped = append(j.held, escaped...)
		j.held = nil
	} else if len(escaped) < unitEscapeLen {
		return escaped
	}
	lone := nextLoneSurrogate(escaped, 0)
	if lone < 0 {
		return escaped
	}
	for ; lone >= 0; lone = nextLoneSurrogate(escaped, lone+unitEscapeLen) {
		if lone+unitEscapeLen == len(escaped) && isHigh(escapedUnit(escaped, lone)) {
			j.held = bytes.Clone(escaped[lone:])
			escaped = escaped[:lone]
			break
		}
	}
	return replaceLoneSurrogates(escaped)
}

// Holding reports whether a high surrogate waits for its other half.
func (j *Joiner) Holding() bool { return j.held != nil }
