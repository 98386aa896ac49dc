package thread

import (
	"slices"

	"github.com/agui-wasm/agui-wasm/core/internal/history"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
	"github.com/agui-wasm/agui-wasm/core/internal/link"
)

// This file has what we know of a server that keeps the thread: where it is, how much of it, and whether a run is going on.

func (t *Thread) endpoint() *jsonv.Value { return t.options.Get("endpoint") }

// offers reports whether the endpoint has a route or an option. A side request uses none of them.
func (t *Thread) offers(field string) bool { return t.endpoint().Get(field).IsTrue() && !t.aside }

func (t *Thread) sendsNew() bool { return t.endpoint().GetStr("sends") == "new" }

// serverThread returns the id under which the server has the path.
func (t *Thread) serverThread() string {
	for _, s := range slices.Backward(t.History.Path) {
		if s.Thread != "" {
			return s.Thread
		}
	}
	return t.id
}

// firstOwn returns the first message that has been made in the server's thread, if that is a fork.
func (t *Thread) firstOwn() (id string, forked bool) {
	for _, s := range t.History.Path {
		if s.Thread != "" {
			id, forked = "", true
		}
		for _, it := range s.Items {
			if forked && id == "" && len(it.Parts) > 0 && it.Role != history.Activity {
				id = it.ID
			}
		}
	}
	return id, forked
}

// forkAt gives the path a new thread on the server from a step on, if the endpoint asks for that.
func (t *Thread) forkAt(s *history.Step) {
	if t.offers("fork") {
		s.Thread = newID()
	}
}

// wasTaken reports whether the server is known to have worked on a response's request.
func wasTaken(s *history.Step) bool {
	return s.Role == history.Assistant && (s.Shows() || s.Acted || s.Response != "" && s.Status == history.Done)
}

// unseen returns a request of what the server lacks, or of the whole path unless the endpoint wants only that.
func (t *Thread) unseen(owed []*history.Part) history.Request {
	h, request := t.History, history.Request{LeftToServer: t.leftToServer}
	at := h.End() - 1
	if !t.sendsNew() {
		return request
	}
	for ; at >= 0 && !wasTaken(h.Path[at]); at-- {
		if h.Path[at].Thread != "" {
			return request
		}
	}
	if at < 0 {
		return request
	}
	request.From = at + 1
	for _, s := range h.Path[t.responseStart(at) : at+1] {
		for _, call := range s.Parts {
			if call.Type == history.ToolCall && call.Whole() && (call.Answer == nil || call.Answer.ByApp()) {
				request.Owed = append(request.Owed, call)
			}
		}
	}
	for _, call := range owed {
		if call.Held() && call.Step().Index() <= at && !slices.Contains(request.Owed, call) {
			request.Owed = append(request.Owed, call)
		}
	}
	return request
}

// lineage returns the run that the next one follows, by which a server's replay of a thread with branches can be put back into them.
func (t *Thread) lineage() string {
	path := t.History.Path[:t.History.End()]
	if !t.offers(link.Connect) || t.offers(link.History) || t.offers("fork") || !slices.ContainsFunc(path, func(s *history.Step) bool { return s.Fork != nil }) {
		return ""
	}
	for _, s := range slices.Backward(path) {
		if wasTaken(s) {
			return s.Fields.GetStr("runId")
		}
	}
	return t.id
}

// cancellation is the server's word, or the wait for it, that a run has been ended.
type cancellation struct {
	request link.Request
	// link is nil once it has been answered.
	link *link.Link
	// followed is set once a request has come after it.
	followed bool
}

// abandon ends the run that the server may still be at work on.
func (t *Thread) abandon() {
	tip := t.History.Tip()
	if tip == nil || !tip.Running {
		return
	}
	tip.Running = false
	if t.History.Changed(tip); t.offers(link.Cancel) {
		t.cancelled = &cancellation{request: t.requestFor(link.Cancel, tip.Fields.GetStr("runId"))}
		t.cancelled.link = link.Open(t.Out, t.cancelled.request)
	}
}

func (t *Thread) requestFor(route, runID string) link.Request {
	return link.Request{
		Endpoint: t.endpoint(), Headers: t.turnParams().Get("headers"), ThreadID: t.serverThread(), RunID: runID,
		Route: route, FileSize: t.History.FileSize(),
	}
}

func (t *Thread) isCancelling() bool { return t.cancelled != nil && t.cancelled.link != nil }

// concludeCancel lets the request go that has waited for the cancellation, however that went.
func (t *Thread) concludeCancel() {
	l := t.cancelled.link
	over, err := l.ConcludeDocument()
	if !over {
		return
	}
	if t.cancelled.link = nil; err != nil {
		t.Out.Warn("the run could not be cancelled, and may go on at the server: " + err.Message)
	}
	if r := t.response; r != nil && r.begin != nil {
		r.begin()
	}
}

// A server may answer a cancellation before its run has ended, or get it before the run has begun.
const triesAfterCancel = 3

// insist repeats the cancellation and the request after it, which the server has refused without starting on it.
func (t *Thread) insist(r *response) {
	r.refusals++
	r.link.Again(r.refusals)
	if !t.isCancelling() {
		t.cancelled.link = link.Open(t.Out, t.cancelled.request)
	}
}
