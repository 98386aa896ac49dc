package link

import (
	"strconv"

	"github.com/agui-wasm/agui-wasm/core/internal/clock"
	"github.com/agui-wasm/agui-wasm/core/internal/fault"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
)

// Lost reports whether the attempt ended in any other way than with the end of a body.
func (l *Link) Lost() bool { return l.dropped != nil || l.refused() }

// Lasted reports whether the attempt has streamed for so long that its loss says nothing of the next one's chances.
func (l *Link) Lasted() bool { return l != nil && l.lasted && !l.refused() }

// Empty reports whether the body has ended as an event stream without any event.
func (l *Link) Empty() bool {
	return !l.Lost() && !l.everFramed && !l.cutFrame && looksLikeEvents(l.body)
}

// ConcludeDocument is Conclude for an answer that is not a stream. It reports false until that has ended.
func (l *Link) ConcludeDocument() (over bool, err *fault.Error) {
	if l.ended {
		if over, err = l.Conclude(l.dropped == nil); over {
			l.Close()
		}
	}
	return over, err
}

// Conclude reports false if another attempt follows. complete says whether the latest run has ended.
func (l *Link) Conclude(complete bool) (over bool, err *fault.Error) {
	if l.refused() {
		return l.concludeRefused(complete)
	}
	interrupted := l.dropped != nil || l.cutFrame
	if (interrupted || !complete) && l.reconnect(0) {
		return false, nil
	}
	switch {
	case complete && !l.cutFrame:
		if l.dropped != nil {
			l.out.Warn("the run had ended, but its response did not: " + l.dropped.Message)
		}
		return true, nil
	case l.dropped != nil:
		return true, l.dropped
	case !l.everFramed && len(l.body) > 0 && !looksLikeEvents(l.body):
		return true, l.describe(fault.Invalid("Expected an event stream, but the server answered with " + l.bodyKind() + ". Check the endpoint's URL."))
	case !l.everFramed && !l.cutFrame:
		return true, fault.New(fault.Truncated, "The response ended without any event.")
	}
	return true, fault.New(fault.Truncated, "The response was cut off before the run finished.")
}

func (l *Link) reconnect(wait int) bool {
	if l.Lasted() {
		l.reconnects = 0
	}
	if l.lastID == "" || l.reconnects == maxReconnects {
		return false
	}
	l.reconnects++
	l.tryAgain(max(wait, Backoff(l.reconnects)), false)
	return true
}

// Backoff returns the milliseconds to wait before an attempt that is repeated for the nth time.
func Backoff(attempt int) int { return min(firstBackoff<<min(attempt-1, 8), longestBackoff) }

func (l *Link) concludeRefused(complete bool) (over bool, err *fault.Error) {
	wait, asked := l.askedWait()
	passing := l.status == 408 || l.status == 429 || l.status >= 500
	switch {
	case l.framed || wait > longestRetryAfter:
	case l.status == 401 && !l.refreshed && l.Endpoint.Get("refreshes").IsTrue():
		l.refreshed = true
		l.tryAgain(0, true)
		return false, nil
	case passing && l.reconnect(wait):
		return false, nil
	case l.everFramed && complete:
		return true, nil
	case (l.status == 429 || l.status == 503 && asked) && l.retries < l.Endpoint.Get("retries").Int(defaultRetries):
		if l.retries++; !asked {
			wait = Backoff(l.retries + 1)
		}
		l.tryAgain(wait, false)
		return false, nil
	}
	return true, l.describe(&fault.Error{Kind: fault.HTTP, Retryable: passing, Message: "The server answered HTTP " + strconv.Itoa(l.status) + "."})
}

// askedWait returns the milliseconds that Retry-After asks for.
func (l *Link) askedWait() (int, bool) {
	if date, ok := clock.ParseHTTP(l.retryAfter); ok {
		return int(max(0, date-l.out.Now)), true
	}
	seconds, _ := jsonv.Parse([]byte(withoutLeadingZeros(l.retryAfter)))
	return int(max(0, min(seconds.Float(0), 1e6)) * 1000), seconds.Kind() == jsonv.Number
}

func withoutLeadingZeros(digits string) string {
	for len(digits) > 1 && digits[0] == '0' && digits[1] != '.' {
		digits = digits[1:]
	}
	return digits
}
