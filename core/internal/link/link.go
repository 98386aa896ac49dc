// Package link carries one request to its end: it retries, resumes, times out, and says why a response failed.
package link

import (
	"bytes"
	"strconv"

	"github.com/agui-wasm/agui-wasm/core/internal/effect"
	"github.com/agui-wasm/agui-wasm/core/internal/fault"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
	"github.com/agui-wasm/agui-wasm/core/internal/protocol"
	"github.com/agui-wasm/agui-wasm/core/internal/sse"
)

const (
	defaultIdleTimeout = 300_000
	defaultRetries     = 2
	firstBackoff       = 250
	longestBackoff     = 8000
	// A server that asks for a longer wait gets an error shown instead of a spinner.
	longestRetryAfter = 60_000
	// Reconnections in a row that bring no new event.
	maxReconnects = 5
	// A connection that has been alive this long was no failed attempt, even if it brought only pings.
	lastingConnection = 20_000
	// On top of the request's size, as servers echo attachments.
	maxEventSize  = 16 << 20
	keptFrameSize = 256
	keptBodySize  = 64 << 10
	maxPageSize   = 64 << 20
	// The next request waits for a cancellation, so that has less time than a run.
	cancelTimeout = 10_000
)

// The routes of an endpoint, besides that of its runs.
const (
	Connect = "connect"
	Cancel  = "cancel"
	History = "history"
)

// Request says what a link asks for.
type Request struct {
	// Endpoint holds idleTimeout, retries, resume, refreshes and decodes. Headers are added to the endpoint's own.
	Endpoint, Headers *jsonv.Value
	ThreadID, RunID   string
	// Route is "" for a run, whose body has just been written to the outbox. Before is the cursor of a page of history.
	Route, Before string
	// FileSize is what the host may add to the body.
	FileSize int
	// Seeded is set if the thread is a fork, and Own is then the first message that is not from before it.
	Seeded bool
	Own    string
	// Wait is how many milliseconds pass before the first attempt.
	Wait int
}

// Link is one request, through all its attempts.
type Link struct {
	// ID names the current attempt and its timer.
	ID int

	// First is the start of the first frame.
	First []byte

	Request
	out   *effect.Outbox
	limit int

	attempt
	position
	// atRest is set while the latest run has ended. Only an event, and no ping, then shows that more is to come.
	atRest     bool
	waiting    bool
	retries    int
	refreshed  bool
	reconnects int
	everFramed bool
	resuming   bool
}

type attempt struct {
	parser      sse.Parser
	status      int
	contentType string
	retryAfter  string
	body        []byte // the start of it, until it proves to be an event stream
	sentAt      float64
	lastByte    float64
	lasted      bool
	framed      bool
	cutFrame    bool
	ended       bool
	dropped     *fault.Error
	decoded     *translation
	counted     map[string]int // as applied, for this attempt
	current     string
}

// Open sends a request.
func Open(out *effect.Outbox, request Request) *Link {
	l := &Link{Request: request, out: out, limit: maxEventSize + len(out.Body.Bytes) + request.FileSize}
	l.start(request.Wait, false)
	return l
}

// streams reports whether the answer is an event stream, and not one document.
func (l *Link) streams() bool { return l.Route == "" || l.Route == Connect }

func (l *Link) resumes() bool { return l.Endpoint.Get("resume").IsTrue() && l.streams() }

func (l *Link) idleTimeout() int {
	if l.Route == Cancel {
		return cancelTimeout
	}
	return l.Endpoint.Get("idleTimeout").Int(defaultIdleTimeout)
}

func (l *Link) send(unauthorized bool) {
	l.attempt, l.waiting, l.atRest = attempt{parser: sse.Parser{Limit: l.limit}, sentAt: l.out.Now, lastByte: l.out.Now}, false, false
	l.Arm()
	headers := l.Headers
	if l.resumes() {
		headers = jsonv.NewObject().Merge(headers).SetStr("X-Run-Id", l.RunID).SetStr("Last-Event-ID", l.lastID)
	}
	w := l.out.Do("request", l.ID).Flag("unauthorized", unauthorized).Field("headers", headers).OptionalStr("route", l.Route)
	if l.Seeded {
		w.StrField("own", l.Own)
	}
	if decodes := l.streams() && l.Endpoint.Get("decodes").IsTrue(); decodes || l.Route != "" {
		w.Key("about").Open('{').StrField("threadId", l.ThreadID).OptionalStr("runId", l.RunID).OptionalStr("before", l.Before).Close('}')
		if w.Flag("decodes", decodes && l.lastID == ""); decodes {
			l.decoded = &translation{id: l.out.NextID(), events: sse.Parser{Limit: l.limit}}
		}
	}
	w.Close('}')
}

// Arm sets the attempt's timer.
func (l *Link) Arm() { l.out.Timer(l.ID, l.idleTimeout()) }

// Again repeats the request after a pause that grows with n, which counts from 1.
func (l *Link) Again(n int) { l.tryAgain(Backoff(n), false) }

// Document returns the body of an answer that is not a stream.
func (l *Link) Document() []byte { return l.body }

// Ahead returns the bytes that have arrived and have not been read.
func (l *Link) Ahead() []byte { return l.parser.Ahead() }

// Close releases the current attempt.
func (l *Link) Close() { l.out.Release(l.ID) }

func (l *Link) tryAgain(wait int, unauthorized bool) {
	l.Close()
	l.start(wait, unauthorized)
}

func (l *Link) start(wait int, unauthorized bool) {
	l.ID, l.attempt, l.waiting = l.out.NextID(), attempt{}, true
	if l.out.Timer(l.ID, wait); wait <= 0 {
		l.send(unauthorized)
	}
}

// Head takes the response's status and headers. A transport may tell them late, twice or never.
func (l *Link) Head(status int, contentType, retryAfter string) {
	l.lastByte = l.out.Now
	if status > 0 {
		l.status = status
	}
	if contentType != "" {
		l.contentType = contentType
	}
	if retryAfter != "" {
		l.retryAfter = retryAfter
	}
}

func (l *Link) refused() bool { return l.status != 0 && l.status/100 != 2 }

// Write takes bytes of the body. They stay borrowed until Keep.
func (l *Link) Write(chunk []byte) {
	if l.ended {
		return
	}
	if !l.atRest {
		l.lastByte = l.out.Now
		l.lasted = len(chunk) > 0 && l.lastByte-l.sentAt >= lastingConnection || l.lasted
	}
	if !l.streams() && !l.refused() {
		if l.body = append(l.body, chunk...); len(l.body) > maxPageSize {
			l.End(fault.New(fault.Limit, "The answer is larger than 64 MiB. Have the server send smaller pages."))
		}
		return
	}
	room := keptBodySize - len(l.body)
	if !l.framed {
		l.body = append(l.body, chunk[:min(len(chunk), room)]...)
	}
	if !l.refused() {
		l.parser.Write(chunk)
	}
	if len(l.body) == keptBodySize && (l.refused() || room > 0 && !looksLikeEvents(l.body)) {
		l.ended = true
	}
}

// Rest notes whether the latest run has ended with the event that has just been read.
func (l *Link) Rest(ended bool) {
	if l.atRest != ended {
		l.atRest, l.lastByte = ended, l.out.Now
	}
}

// Keep copies what has not been read of the last chunk, and reports whether that or the attempt's end is still to be read.
func (l *Link) Keep() bool {
	l.parser.Keep()
	if d := l.decoded; d != nil {
		d.events.Keep()
		return d.events.Unread() || d.awaited == 0 && (l.parser.Unread() || l.ended)
	}
	return l.parser.Unread() || l.ended
}

// End takes the end of the body, or with a cause the loss of the connection.
func (l *Link) End(cause *fault.Error) {
	if !l.ended {
		l.ended, l.dropped = true, cause
	}
}

// Timer takes the attempt's timer.
func (l *Link) Timer() {
	if l.waiting {
		l.send(false)
		return
	}
	timeout := l.idleTimeout()
	// If the clock was set back, the full wait starts again.
	if left := min(timeout, timeout-int(l.out.Now-l.lastByte)); left > 0 {
		l.lastByte = min(l.lastByte, l.out.Now)
		l.out.Timer(l.ID, left)
		return
	}
	l.End(fault.New(fault.Timeout, "The server sent nothing for "+strconv.Itoa(timeout)+" ms. If its pauses are that long, raise idleTimeout."))
}

// Next returns the next event's frame, or nil if there is none for now.
func (l *Link) Next() (*sse.Frame, *fault.Error) {
	if l.decoded != nil {
		return l.nextDecoded()
	}
	if l.framed && !l.resuming && !l.ended { // as for most tokens
		return l.parser.Next()
	}
	return l.nextFrame()
}

func (l *Link) nextFrame() (*sse.Frame, *fault.Error) {
	for {
		frame, err := l.parser.Next()
		if frame == nil && err == nil && l.ended {
			frame = l.lastFrame()
		}
		if frame == nil {
			return nil, err
		}
		if !l.framed {
			l.framed, l.everFramed, l.body, l.resuming = true, true, nil, l.resumes()
			l.First = bytes.Clone(frame.Data[:min(len(frame.Data), keptFrameSize)])
		}
		if !l.resuming || l.isNew(frame.ID) {
			return frame, nil
		}
	}
}

// lastFrame returns a frame that lacks only its blank line, or nil.
func (l *Link) lastFrame() *sse.Frame {
	frame := l.parser.Rest()
	if frame == nil || jsonv.SkipSpace(frame.Data, 0) == len(frame.Data) {
		return nil
	}
	event, err := jsonv.Parse(frame.Data)
	l.cutFrame = err != nil && err.Kind != fault.Limit && !protocol.IsDone(frame.Data)
	// Its id may be cut, so where the server can send it again, that is safer.
	if kind := event.GetStr("type"); l.lastID != "" && (l.dropped != nil || frame.ID == "") && kind != "RUN_FINISHED" && kind != "RUN_ERROR" {
		l.cutFrame = true
	}
	if l.cutFrame {
		return nil
	}
	return frame
}
