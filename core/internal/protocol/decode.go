package protocol

import (
	"bytes"

	"github.com/agui-wasm/agui-wasm/core/internal/fault"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
	"github.com/agui-wasm/agui-wasm/core/internal/shape"
	"github.com/buger/jsonparser"
)

// Sink receives what a Reader makes of a stream.
type Sink interface {
	// Apply gets events in a legal order, with chunks expanded.
	Apply(*Event) *fault.Error
	Warn(message string)
}

// Reader reads the frames of one response.
type Reader struct {
	Sink Sink
	// Strict makes every violation an error. Otherwise it is a warning, and is repaired.
	Strict bool
	// WholeEvents is needed for Event.Value. Without it, only the fields that the core uses are current.
	WholeEvents bool
	// LastWords is what the latest frame said, if it was no event. It may be why the stream ends there.
	LastWords string

	order
	templates templates
	cleaner   shape.Cleaner
	lenient   bool // the event being cleaned is older than its shape
	repaired  bool // it has been changed
	strange   bool // a frame that is not AG-UI has come before any that is
	warned    map[string]bool
}

// Read decodes one frame and passes its events to the sink. name is the frame's event field.
func (r *Reader) Read(data []byte, name string) *fault.Error {
	if event := r.templates.match(data, r.lastToken); event != nil && (!r.WholeEvents || event.frame != nil) {
		return r.sequence(event)
	}
	event, err := r.decode(data, name)
	if event == nil {
		return err
	}
	return r.sequence(event)
}

// violation fails in strict mode, and otherwise warns.
func (r *Reader) violation(message string) *fault.Error {
	if r.Strict {
		return fault.Invalid("The server broke the AG-UI protocol: " + message)
	}
	r.warn(message)
	return nil
}

// warn says each thing once, as a server's habit would otherwise be reported for every token.
func (r *Reader) warn(message string) {
	const remembered = 1000
	if r.warned[message] {
		return
	}
	if r.warned == nil {
		r.warned = map[string]bool{}
	}
	if len(r.warned) < remembered {
		r.warned[message] = true
	}
	r.Sink.Warn(message)
}

func (r *Reader) report(problem shape.Problem, message string) *fault.Error {
	if r.repaired = true; r.lenient {
		return nil
	}
	if problem == shape.UnknownField || problem == shape.UnknownValue {
		r.warn(message)
		return nil
	}
	return r.violation(message)
}

// IsDone reports whether data is the closing frame of other streaming APIs.
func IsDone(data []byte) bool { return string(bytes.Trim(data, " \t\r\n")) == "[DONE]" }

// decode returns nil for a frame that holds no event that we know.
func (r *Reader) decode(data []byte, frameName string) (*Event, *fault.Error) {
	if jsonv.SkipSpace(data, 0) == len(data) {
		return nil, nil
	}
	data = bytes.Clone(data) // values keep the text that they were parsed from
	body, err := jsonv.Parser{Depth: jsonv.MaxDepth, WillRead: IsEnvelope}.Parse(data)
	switch {
	case !r.Strict && body.Kind() == jsonv.String && jsonv.HasPrefix(body.Text(), []byte("{")):
		r.warn("an event is encoded as JSON twice")
		return r.decode([]byte(body.Str()), frameName)
	case err == nil:
	case !r.Strict && jsonv.HasPrefix(data, []byte("data: {")):
		r.warn("an event is framed twice")
		return r.decode(data[len("data: "):], frameName)
	case IsDone(data):
		return nil, r.violation("[DONE] is not an AG-UI event")
	case err.Kind == fault.Limit:
		return nil, err
	case isFailure(nil, frameName):
		body = jsonv.NewString(string(jsonv.ValidUTF8(data)))
	case shape.SameName(frameName, "ping"):
		return nil, nil
	default:
		return nil, fault.Invalid("The server sent an event that is not JSON (" + err.Message + "): " + jsonv.Excerpt(data))
	}
	r.repaired = false
	typed := body.Get("type") != nil
	event, err := r.identify(body, frameName)
	if event == nil {
		if r.strange = r.strange || r.State == NotStarted; !typed {
			r.LastWords, _ = FailureIn(body)
		}
		return nil, err
	}
	if body, r.LastWords = event.body, ""; event.Type == RunError && !r.Strict {
		restateFailure(body)
	}
	timestamp, stated := body.Get("timestamp"), body.Len()
	if keep, err := r.clean(event); !keep {
		return nil, err
	}
	if idField := definitions[event.Type].idField; idField != "" {
		event.ID = body.GetStr(idField)
	}
	event.Owner, event.Metadata = body.GetStr("subagentRunId"), body.Get("metadata")
	if delta := body.Get("delta"); event.Type.streamed() && delta != nil {
		event.Delta = originalDelta(delta, data)
		if typed || frameName == "" { // or else the same data could be another event
			r.templates.learn(event, data, delta, timestamp, !r.repaired && body.Len() == stated && event.Type.phase() == content)
		}
	}
	return event, nil
}

func (r *Reader) identify(body *jsonv.Value, frameName string) (*Event, *fault.Error) {
	name := body.GetStr("type")
	for t := range definitions {
		if jsonv.SameKey(definitions[t].name, name) {
			return &Event{Type: Type(t), body: body}, nil
		}
	}
	for _, legacy := range legacyTypes {
		if legacy.name == name {
			r.warn(name + " is from before AG-UI 1.0, and is read as " + legacy.now.String())
			return &Event{Type: legacy.now, body: body.Set("title", nil), derived: true, legacy: true}, nil
		}
	}
	if !r.Strict {
		if event := r.recognise(body, frameName); event != nil {
			return event, nil
		}
	}
	if name == "" {
		return nil, r.violation("a frame has no event type: " + jsonv.Excerpt(body.Encode()))
	}
	r.warn("the unknown event " + name + " is ignored")
	return nil, nil
}

// recognise returns the event of a frame that spells its type another way, has it outside the JSON, or is a bare error.
func (r *Reader) recognise(body *jsonv.Value, frameName string) *Event {
	name := shape.Spelled(body, "type").Str()
	if name == "" && frameName != "message" {
		name = frameName
	}
	for t := range definitions {
		if known := definitions[t].name; body.Kind() == jsonv.Object && (shape.SameName(name, known) || shape.SameName(name, known+"Event") || shape.SameName(name, "EventType"+known)) {
			r.warn("the event " + name + " is read as " + known)
			r.repaired = true
			return &Event{Type: Type(t), body: body.Set("Type", nil).SetStr("type", known)}
		}
	}
	if isFailure(body, name) || isFailure(nil, frameName) {
		r.warn("an error that is no AG-UI event is read as RUN_ERROR")
		return &Event{Type: RunError, body: asRunError(body)}
	}
	return nil
}

func (r *Reader) clean(event *Event) (bool, *fault.Error) {
	if r.lenient = event.legacy; r.cleaner.Report == nil {
		r.cleaner.Report, r.cleaner.Respell = r.report, !r.Strict
	}
	definition := &definitions[event.Type]
	keep, err := r.cleaner.Clean(event.body, &definition.shape, definition.name)
	if err != nil && !r.cleaner.Forbidden {
		err = err.In("The server sent a malformed event")
	}
	return keep && err == nil, err
}

// originalDelta undoes Parse's repair of lone surrogates, as the next delta may bring the other half.
func originalDelta(delta *jsonv.Value, data []byte) []byte {
	if len(delta.Text()) == 0 || delta.OffsetIn(data) >= 0 {
		return delta.Text()
	}
	original, kind, _, _ := jsonparser.Get(data, "delta")
	if kind != jsonparser.String {
		return delta.Text()
	}
	return jsonv.ValidUTF8(original)
}
