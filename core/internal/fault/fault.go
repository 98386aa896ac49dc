// Package fault defines the error that an agent shows in its state.
package fault

// Kind says which layer failed.
type Kind string

// The kinds of failure.
const (
	Agent     Kind = "agent"
	HTTP      Kind = "http"
	Network   Kind = "network"
	Timeout   Kind = "timeout"
	Truncated Kind = "truncated"
	Protocol  Kind = "protocol"
	Limit     Kind = "limit"
)

// Error is the only error type of the core, so its functions return it as a
// concrete pointer and no caller needs errors.As, which would link reflection.
type Error struct {
	Kind      Kind
	Message   string
	Code      string
	Status    int
	Body      string
	Retryable bool
}

func (e *Error) Error() string { return e.Message }

// New returns an error that is retryable if its kind is a passing condition.
func New(kind Kind, message string) *Error {
	return &Error{Kind: kind, Message: message, Retryable: kind == Network || kind == Timeout || kind == Truncated}
}

// Invalid returns a Protocol error.
func Invalid(message string) *Error { return New(Protocol, message) }

// In returns e with context put before its message.
func (e *Error) In(context string) *Error {
	e.Message = context + ": " + e.Message
	return e
}
