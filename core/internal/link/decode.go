package link

import (
	"github.com/agui-wasm/agui-wasm/core/internal/fault"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
	"github.com/agui-wasm/agui-wasm/core/internal/sse"
)

// translation is the round trip of an attempt's frames through the endpoint's decode.
type translation struct {
	// id is where the host answers each "decode" effect, with an event stream of its own.
	id      int
	events  sse.Parser
	awaited int
	closed  bool
}

// Decodes reports whether id is the one on which the host gives what decode returned.
func (l *Link) Decodes(id int) bool { return l.decoded != nil && l.decoded.id == id }

// WriteDecoded takes the host's answer to one "decode" effect. If decode threw, a frame named "failure" ends it.
func (l *Link) WriteDecoded(events []byte) {
	l.decoded.events.Write(events)
	l.decoded.awaited--
}

// nextDecoded returns the events that have come back, and hands the host all frames that have arrived since.
func (l *Link) nextDecoded() (*sse.Frame, *fault.Error) {
	d := l.decoded
	if event, err := d.events.Next(); event != nil && event.Name == "failure" {
		return nil, fault.Invalid("decode failed: " + jsonv.Excerpt(event.Data))
	} else if event != nil || err != nil {
		return event, err
	}
	frame, err := l.nextFrame()
	closes := func() bool { return l.ended && !d.closed && l.everFramed && !l.Lost() && !l.cutFrame }
	if err != nil || frame == nil && !closes() {
		return nil, err
	}
	w := l.out.Do("decode", d.id).Key("frames").Open('[')
	for ; frame != nil; frame, err = l.nextFrame() {
		w.Open('[').Str(string(jsonv.ValidUTF8(frame.Data))).Str(string(jsonv.ValidUTF8([]byte(frame.Name)))).Close(']')
	}
	ends := err == nil && closes()
	w.Close(']').Flag("ends", ends).Close('}')
	d.awaited, d.closed = d.awaited+1, d.closed || ends
	return nil, err
}
