// Package partial parses JSON as it arrives, reading each byte once, and records how the best parse so far grows.
package partial

import (
	"bytes"

	"github.com/agui-wasm/agui-wasm/core/internal/change"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
)

// State is how far the text has come.
type State uint8

// The states.
const (
	Empty State = iota
	Growing
	Complete
	Broken
	TooDeep
)

type expectation uint8

const (
	aValue expectation = iota
	aValueOrEnd
	aKey
	aKeyOrEnd
	aColon
	aCommaOrEnd
	moreKey
	moreString
	moreLiteral
)

// A longer number shows only once it ends, as showing it means parsing it again.
const longestEarlyNumber = 32

// Parser holds one JSON text. Its zero value is ready.
type Parser struct {
	// Root is the best parse so far, or nil before the first value.
	Root  *jsonv.Value
	State State

	expect  expectation
	open    []*jsonv.Value
	path    change.Path // of the value being read
	log     *change.Log
	text    *jsonv.Value // the string being read, once it has been shown
	token   []byte       // a key or literal so far
	carried []byte       // an escape that was cut
	joiner  jsonv.Joiner
}

// Write reads the next piece of text. The root lies at path in the state, whose length must not change.
func (p *Parser) Write(text []byte, log *change.Log, path change.Path) {
	if p.path == nil {
		p.path = make(change.Path, len(path), len(path)+4)
	}
	copy(p.path, path)
	p.log = log
	if p.carried != nil {
		text, p.carried = append(p.carried, text...), nil
	}
	if p.State == Empty && p.readWhole(text) {
		return
	}
	for i := 0; i < len(text) && p.State < Broken; {
		switch p.expect {
		case moreKey, moreString:
			i = p.readString(text, i)
		case moreLiteral:
			i = p.readLiteral(text, i)
		default:
			if i = jsonv.SkipSpace(text, i); i < len(text) {
				i += p.readToken(text[i], i+1 == len(text))
			}
		}
	}
}

// readWhole takes an object that comes in one piece, as it does from many servers, without building it.
func (p *Parser) readWhole(text []byte) bool {
	if len(text) == 0 || text[len(text)-1] != '}' {
		return false
	}
	root, err := jsonv.Parser{Depth: jsonv.MaxDepth, IsUTF8: true}.Parse(bytes.Clone(text))
	if err == nil {
		p.show(root)
		p.endValue()
	}
	return err == nil
}

// readToken returns how many bytes it used.
func (p *Parser) readToken(c byte, last bool) int {
	depth := len(p.open)
	inArray := depth > 0 && p.open[depth-1].Kind() == jsonv.Array
	mayEnd := depth > 0 && (p.expect == aCommaOrEnd || p.expect == aValueOrEnd || p.expect == aKeyOrEnd)
	switch {
	case mayEnd && (c == ']' && inArray || c == '}' && !inArray):
		p.open, p.path = p.open[:depth-1], p.path[:len(p.path)-1]
		p.endValue()
	case p.expect == aCommaOrEnd && c == ',' && inArray:
		p.path[len(p.path)-1].Index++
		p.expect = aValue
	case p.expect == aCommaOrEnd && c == ',' && depth > 0:
		p.expect = aKey
	case p.expect == aColon && c == ':':
		p.expect = aValue
	case (p.expect == aKey || p.expect == aKeyOrEnd) && c == '"':
		p.expect, p.token = moreKey, p.token[:0]
	case p.expect == aValue || p.expect == aValueOrEnd:
		return p.startValue(c, last)
	default:
		p.State = Broken
	}
	return 1
}

func (p *Parser) startValue(c byte, last bool) int {
	p.State = Growing
	switch {
	case c == '"':
		p.expect, p.text = moreString, nil
		if last {
			p.extendString(nil)
		}
	case c != '{' && c != '[':
		p.expect, p.token = moreLiteral, p.token[:0]
		return 0
	case len(p.open) == jsonv.MaxDepth:
		p.State = TooDeep
	case c == '{':
		p.enter(jsonv.NewObject(), change.Key(""), aKeyOrEnd)
	default:
		p.enter(jsonv.NewArray(), change.Index(0), aValueOrEnd)
	}
	return 1
}

func (p *Parser) enter(container *jsonv.Value, first change.Step, expect expectation) {
	p.show(container)
	p.open, p.path, p.expect = append(p.open, container), append(p.path, first), expect
}

func (p *Parser) endValue() {
	p.expect = aCommaOrEnd
	if len(p.open) == 0 {
		p.State = Complete
	}
}

// show puts value at the current path.
func (p *Parser) show(value *jsonv.Value) {
	p.log.Set(p.path, value)
	if len(p.open) == 0 {
		p.Root = value
		return
	}
	switch container, step := p.open[len(p.open)-1], p.path[len(p.path)-1]; {
	case step.Index < 0:
		container.Set(step.Key, value)
	case step.Index < container.Len():
		container.Replace(step.Index, value)
	default:
		container.Push(value)
	}
}

func (p *Parser) readString(text []byte, start int) int {
	end, _ := jsonv.ScanString(text, start)
	closed := end < len(text) && text[end] == '"'
	piece := p.joiner.Next(text[start:end])
	if closed && p.joiner.Holding() {
		piece, p.joiner = append(bytes.Clone(piece), "\uFFFD"...), jsonv.Joiner{}
	}
	if p.expect == moreKey {
		p.token = append(p.token, piece...)
	} else {
		p.extendString(piece)
	}
	switch rest := text[end:]; {
	case closed && p.expect == moreKey:
		p.path[len(p.path)-1].Key = string(jsonv.Unescape(p.token, nil))
		p.expect = aColon
	case closed:
		p.endValue()
	case len(rest) == 0:
	case rest[0] == '\\' && (len(rest) == 1 || rest[1] == 'u' && len(rest) < len(`\u0000`)):
		p.carried = bytes.Clone(rest)
		return len(text)
	default:
		p.State = Broken
	}
	return end + 1
}

func (p *Parser) extendString(piece []byte) {
	switch {
	case p.text == nil:
		p.text = jsonv.Raw(jsonv.String, bytes.Clone(piece))
		p.show(p.text)
	case len(piece) > 0:
		p.text.Extend(piece)
		p.log.Append(p.path, piece)
	}
}

func (p *Parser) readLiteral(text []byte, start int) int {
	end := start
	for end < len(text) && inLiteral(text[end]) {
		end++
	}
	p.token = append(p.token, text[start:end]...)
	ended := end < len(text)
	if !ended && len(p.token) > longestEarlyNumber {
		return end
	}
	switch value := jsonv.ParseLiteral(p.token); {
	case value != nil:
		p.show(value)
		if ended {
			p.endValue()
		}
	case ended:
		p.State = Broken
	}
	return end
}

func inLiteral(c byte) bool {
	return c-'0' <= 9 || c|0x20-'a' < 26 || c == '-' || c == '+' || c == '.'
}
