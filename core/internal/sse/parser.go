// Package sse frames an event stream by the WHATWG rules, from bytes that are cut anywhere.
package sse

import (
	"bytes"

	"github.com/agui-wasm/agui-wasm/core/internal/fault"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
)

// Frame is one event. It is valid until the next call of the parser.
type Frame struct {
	Data []byte
	// ID is the frame's own id field. It is not inherited from earlier frames.
	ID string
	// Name is its event field.
	Name string
}

// Parser frames one body. Its zero value, with Limit set, is ready.
type Parser struct {
	// Limit is the most bytes that one frame may hold.
	Limit int

	input    []byte // not read yet
	borrowed bool   // input is the caller's memory
	line     []byte // the start of a line that was cut
	frame    Frame
	taken    Frame
	hasData  bool
	ownData  bool // frame.Data is ours to append to, not a view of the input
	afterCR  bool
	started  bool
}

// Write adds bytes, which stay borrowed until Keep.
func (p *Parser) Write(chunk []byte) {
	if len(p.input) == 0 {
		p.input, p.borrowed = chunk, true
	} else {
		p.input = append(p.input, chunk...)
	}
}

// Keep copies what is still needed of the bytes that were just written.
func (p *Parser) Keep() {
	if p.borrowed && len(p.input) > 0 {
		p.input, p.borrowed = bytes.Clone(p.input), false
	}
	if p.hasData {
		p.own()
	}
}

// Unread reports whether Next has bytes left to read.
func (p *Parser) Unread() bool { return len(p.input) > 0 }

// Ahead returns those bytes.
func (p *Parser) Ahead() []byte { return p.input }

func (p *Parser) own() {
	if !p.ownData {
		p.frame.Data, p.ownData = bytes.Clone(p.frame.Data), true
	}
}

// Next returns the next whole frame, or nil if more bytes are needed.
func (p *Parser) Next() (*Frame, *fault.Error) {
	if len(p.input) == 0 {
		return nil, nil
	}
	if p.readPlainFrame() {
		return &p.taken, nil
	}
	for len(p.input) > 0 {
		input := p.input
		if p.afterCR && input[0] == '\n' {
			input = input[1:]
		}
		end := jsonv.IndexControl(input, 0)
		for end < len(input) && input[end] != '\n' && input[end] != '\r' {
			end = jsonv.IndexControl(input, end+1)
		}
		if len(p.frame.Data)+len(p.line)+end > p.Limit+len("data: ") {
			return nil, fault.New(fault.Limit, "One event is more than 16 MiB larger than the request. Have the server send large files by URL.")
		}
		if end == len(input) {
			p.line, p.input, p.afterCR = append(p.line, input...), nil, false
			break
		}
		line := input[:end]
		p.input, p.afterCR = input[end+1:], input[end] == '\r'
		if p.line != nil {
			line, p.line = append(p.line, line...), nil
		}
		if p.readLine(line) {
			if frame := p.take(); frame != nil {
				return frame, nil
			}
		}
	}
	return nil, nil
}

// readPlainFrame reads the usual frame in one step: a whole line of data, then a blank line, with LF endings.
func (p *Parser) readPlainFrame() bool {
	const start = len("data: ")
	input := p.input
	if len(input) <= start || string(input[:start]) != "data: " || !p.started || p.hasData || p.line != nil || len(p.frame.ID)+len(p.frame.Name) > 0 {
		return false
	}
	end := jsonv.IndexControl(input, start)
	if end+1 >= len(input) || input[end] != '\n' || input[end+1] != '\n' || end-start > p.Limit {
		return false
	}
	p.input, p.afterCR = input[end+2:], false
	p.taken.Data, p.taken.ID, p.taken.Name = input[start:end], "", ""
	return true
}

// Rest returns the frame that the end of the body left without its blank line, or nil.
func (p *Parser) Rest() *Frame {
	p.readLine(p.line)
	p.line = nil
	return p.take()
}

func (p *Parser) take() (frame *Frame) {
	if p.hasData {
		p.taken, frame = p.frame, &p.taken
	}
	p.frame, p.hasData, p.ownData = Frame{}, false, false
	return frame
}

// readLine reports whether the line is blank.
func (p *Parser) readLine(line []byte) bool {
	if !p.started {
		line, p.started = bytes.TrimPrefix(line, []byte("\uFEFF")), true
	}
	if len(line) == 0 {
		return true
	}
	name, value := line, line[len(line):]
	if colon := bytes.IndexByte(line, ':'); colon >= 0 {
		name, value = line[:colon], line[colon+1:]
	}
	if len(value) > 0 && value[0] == ' ' {
		value = value[1:]
	}
	switch string(name) {
	case "data":
		if p.hasData {
			p.own()
			value = append(append(p.frame.Data, '\n'), value...)
		}
		p.frame.Data, p.hasData = value, true
	case "event":
		p.frame.Name = string(value)
	case "id":
		if bytes.IndexByte(value, 0) < 0 {
			p.frame.ID = string(value)
		}
	}
	return false
}
