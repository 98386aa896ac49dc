package thread

import (
	"github.com/agui-wasm/agui-wasm/core/internal/effect"
	"github.com/agui-wasm/agui-wasm/core/internal/fault"
	"github.com/agui-wasm/agui-wasm/core/internal/history"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
	"github.com/agui-wasm/agui-wasm/core/internal/link"
	"github.com/agui-wasm/agui-wasm/core/internal/protocol"
	"github.com/agui-wasm/agui-wasm/core/internal/reduce"
)

// response is a request from the moment that it is due until its body has been read.
type response struct {
	// preparing is the id of the app's prepareRequest call. link is nil until that is answered.
	preparing int
	link      *link.Link
	reader    protocol.Reader
	reducer   reduce.Reducer

	// begin sends it, and is set while that waits for a cancellation.
	begin func()
	// joins is set if it asks for no run.
	joins  *joining
	replay replay

	// step is the first of our run. In a connection, it is the one that was left unfinished, or nil.
	step   *history.Step
	params *jsonv.Value
	runID  string
	owed   []*history.Part
	// isNews is set if it carries what no request has, and repeats if it asks for what the server has worked on before.
	isNews, repeats bool
	// clears is set if it only ends a run that is suspended on another branch. Nothing of that shows, and the request proper follows.
	clears   bool
	refusals int
	// input is the queued messages that it took.
	input         []*history.Step
	carriesAnswer bool
	// delivered is set once the server has started on it. asker is the step that has its interrupts.
	delivered bool
	asker     *history.Step
}

// linkFor returns the link whose current attempt has that id, or nil.
func (t *Thread) linkFor(id int) *link.Link {
	switch r := t.response; {
	case r != nil && r.link != nil && r.link.ID == id:
		return r.link
	case t.paging != nil && t.paging.link != nil && t.paging.link.ID == id:
		return t.paging.link
	case t.isCancelling() && t.cancelled.link.ID == id:
		return t.cancelled.link
	}
	return nil
}

func (t *Thread) decodes(id int) bool {
	return t.response != nil && t.response.link != nil && t.response.link.Decodes(id)
}

// Feed takes bytes of the response to the request with that id, or of what decode made of them. It keeps no reference to them.
func (t *Thread) Feed(id int, chunk []byte) {
	r, l := t.response, t.linkFor(id)
	if l != nil {
		l.Write(chunk)
	} else if t.decodes(id) {
		l = r.link
		l.WriteDecoded(chunk)
	} else {
		return
	}
	if r == nil || l != r.link {
		t.readFrom(l)
	} else if t.read(); t.response == r && r.replay.known == nil {
		t.publish()
		return
	}
	t.advance()
}

func (t *Thread) readFrom(l *link.Link) {
	switch l.Route {
	case link.Cancel:
		t.concludeCancel()
	case link.History:
		t.concludePage()
	default:
		t.read()
	}
}

// read applies events until there are no more, or until one calls the app. The
// app then sees the state as that event left it, and can stop the rest, just as
// if the network had cut the bytes there. A "continue" effect asks to go on.
func (t *Thread) read() {
	r := t.response
	r.reader.WholeEvents = t.Out.Wants(effect.Any)
	for !t.Out.CallsApp {
		frame, err := r.link.Next()
		ok := frame != nil
		if ok && !r.delivered && t.cancelled != nil && r.joins == nil && r.refusals < triesAfterCancel && link.IsError(frame.Data) {
			t.insist(r)
			return
		}
		if ok {
			if err = r.reader.Read(frame.Data, frame.Name); err == nil {
				err = t.History.CheckRun(r.reader.Opened())
			}
			r.link.Rest(r.reader.AtRest())
			if !r.delivered || r.asker != nil || r.reducer.Outcome.Interrupts != nil {
				t.follow(r)
			}
		}
		if err != nil {
			t.endResponse(err, false)
			return
		}
		if !ok {
			t.concludeAttempt()
			return
		}
	}
	if r.link.Keep() {
		t.Out.Do("continue", r.link.ID).Close('}')
	}
}

// follow keeps the interrupts up with a response that is under way.
func (t *Thread) follow(r *response) {
	if !r.delivered && r.reader.State != protocol.NotStarted {
		r.delivered = true
		t.interrupts.delivered()
	}
	asked := r.reducer.Outcome.Interrupts
	if r.asker != nil && r.asker.Interrupts != asked {
		t.interrupts.ask(r.asker, nil)
		r.asker, t.agenda.resume = nil, false
	}
	if r.asker == nil && asked != nil {
		r.asker = t.History.Live
		t.interrupts.ask(r.asker, asked)
	}
}

func (t *Thread) concludeAttempt() {
	r := t.response
	if !r.link.Keep() {
		return
	}
	over, err := r.link.Conclude(r.reader.Complete(r.link.Lost()) || r.joins != nil && r.link.Empty())
	if err != nil && err.Kind == fault.Truncated && r.reader.Foreign() {
		err = fault.Invalid("The server does not speak AG-UI. Check the endpoint's URL, or give it a decode. Its first frame is: " + jsonv.Excerpt(r.link.First))
	} else if err != nil && err.Kind == fault.Truncated && r.reader.LastWords != "" {
		err.Message += " It said: " + jsonv.Excerpt([]byte(r.reader.LastWords))
	}
	if over {
		t.endResponse(err, false)
	}
}
