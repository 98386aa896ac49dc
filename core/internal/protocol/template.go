package protocol

import (
	"unicode/utf8"

	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
)

// template remembers a content event. Most frames repeat it byte for byte but for
// the delta, its copies in the raw event, and the timestamp. Those need no second decoding.
type template struct {
	event   Event
	matched Event // reused, so that a token allocates nothing
	holes   []hole
	end     []byte
	// verbatim is set if the app is shown such an event just as it came.
	verbatim, used bool
}

// hole is a value that varies, and the bytes before it.
type hole struct {
	before  []byte
	content filling
}

type filling uint8

const (
	theDelta filling = iota
	anyString
	wholeNumber
	anyNumber
)

// templates holds one for each of the last few items, as parallel calls and subagents take turns.
type templates struct {
	recent []*template
	next   int // the one to replace
	// unused counts those that have been replaced in a row without having matched.
	unused int
}

const (
	maxTemplates = 4
	// After so many that were of no use, a raw event seems to differ each time, and only one in so many is tried.
	mostUnused = 16
)

// match returns the event that data holds, or nil if it has to be decoded. last is the latest event, if it has been left as it is.
func (all *templates) match(data []byte, last *Event) *Event {
	for _, t := range all.recent {
		if delta, ok := t.match(data); ok {
			if &t.matched != last {
				t.matched, t.used = t.event, true
			}
			if t.matched.Delta = delta; t.verbatim {
				t.matched.frame = data
			}
			return &t.matched
		}
	}
	return nil
}

func (all *templates) learn(event *Event, data []byte, delta, timestamp *jsonv.Value, verbatim bool) {
	raw := event.Get("rawEvent")
	if delta.OffsetIn(data) < 0 {
		return
	}
	if raw != nil && all.unused > mostUnused && all.unused%mostUnused != 0 {
		all.unused++
		return
	}
	t := &template{event: *event, verbatim: verbatim}
	if len(all.recent) < maxTemplates {
		all.recent = append(all.recent, t)
	} else if all.unused++; all.recent[all.next].used {
		all.unused = 0
	}
	all.recent[all.next], all.next = t, (all.next+1)%maxTemplates

	from := 0
	add := func(at, size int, content filling) {
		t.holes, from = append(t.holes, hole{data[from:at], content}), at+size
	}
	for _, member := range event.body.Members() {
		switch value, at := member.Value, member.Value.OffsetIn(data); {
		case at < from:
		case value == delta:
			add(at, len(value.Text()), theDelta)
		case value == timestamp && value.Kind() != jsonv.Number:
		case value == timestamp && jsonv.ScanDigits(value.Text(), 0) < len(value.Text()):
			add(at, len(value.Text()), anyNumber)
		case value == timestamp:
			add(at, len(value.Text()), wholeNumber)
		case value == raw && value.Kind() == jsonv.Object:
			for i, end := at, at+len(value.Text()); i < end; i++ {
				if start := i + 1; data[i] == '"' {
					if i, _ = jsonv.ScanString(data, start); string(data[start:i]) == string(delta.Text()) {
						add(start, i-start, anyString)
					}
				}
			}
		}
	}
	t.end = data[from:]
}

func (t *template) match(data []byte) (delta []byte, ok bool) {
	for i := range t.holes {
		h := &t.holes[i]
		if !jsonv.HasPrefix(data, h.before) {
			return nil, false
		}
		start := len(h.before)
		var end int
		if h.content == theDelta || h.content == anyString {
			if end, _ = jsonv.ScanString(data, start); !utf8.Valid(data[start:end]) {
				return nil, false
			}
		} else if end = scanTimestamp(data, start, h.content == anyNumber); end == start {
			return nil, false
		}
		if h.content == theDelta {
			delta = data[start:end]
		}
		data = data[end:]
	}
	return delta, delta != nil && len(data) == len(t.end) && jsonv.HasPrefix(data, t.end)
}

func scanTimestamp(data []byte, start int, fractional bool) int {
	end := jsonv.ScanDigits(data, start)
	if end == start || data[start] == '0' {
		return start
	}
	if fractional && end < len(data) && data[end] == '.' {
		if fraction := jsonv.ScanDigits(data, end+1); fraction > end+1 {
			return fraction
		}
	}
	return end
}
