package main

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"sync"
	"time"
)

const (
	maxRequestBytes = 32 << 20
	// maxRunTime ends a run that everyone has left, such as an endless count.
	maxRunTime = 10 * time.Minute
)

// agent answers each request from the history that the request carries. A run outlives its connection.
type agent struct {
	pace time.Duration
	log  *runLog
	// failed holds the ids of the user messages that have had their error, so that a retry succeeds.
	failed sync.Map
}

func newAgent(pace time.Duration, log *runLog) http.Handler {
	a := &agent{pace: pace, log: log}
	tokens := newLogin()
	routes := http.NewServeMux()
	routes.HandleFunc("POST /agent/login", tokens.exchange)
	routes.HandleFunc("POST /agent", tokens.checked(a.run))
	routes.HandleFunc("POST /agent/connect", tokens.checked(a.connect))
	routes.HandleFunc("POST /agent/cancel", tokens.checked(a.cancel))
	return routes
}

func (a *agent) run(w http.ResponseWriter, request *http.Request) {
	in, ok := readInput(w, request, true)
	if !ok {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), maxRunTime)
	r := &run{agent: a, turn: in.lastTurn(), ctx: ctx, record: a.log.begin(in, cancel)}
	go func() {
		defer cancel()
		r.play(scriptFor(r.turn))
	}()
	// This client has the input already.
	started := frame("RUN_STARTED", object{"threadId": in.ThreadID, "runId": in.RunID})
	a.log.follow(request.Context(), r.record, started, openStream(w))
}

// connect replays the thread's runs from their start, and follows the last one if it is live.
func (a *agent) connect(w http.ResponseWriter, request *http.Request) {
	in, ok := readInput(w, request, false)
	if !ok {
		return
	}
	send := openStream(w)
	for _, rec := range a.log.runsOf(in.ThreadID) {
		a.log.follow(request.Context(), rec, rec.started, send)
	}
}

// cancel answers once the run has ended, so that the client's next request finds the thread at rest.
func (a *agent) cancel(w http.ResponseWriter, request *http.Request) {
	in, ok := readInput(w, request, true)
	if !ok {
		return
	}
	for _, rec := range a.log.runsOf(in.ThreadID) {
		if rec.runID == in.RunID {
			rec.cancel()
			a.log.follow(request.Context(), rec, "", func(...string) {})
		}
	}
	w.WriteHeader(http.StatusNoContent)
}

// readInput answers a bad request itself.
func readInput(w http.ResponseWriter, request *http.Request, needsRun bool) (in *input, ok bool) {
	in = new(input)
	err := json.NewDecoder(http.MaxBytesReader(w, request.Body, maxRequestBytes)).Decode(in)
	var tooLarge *http.MaxBytesError
	switch {
	case errors.As(err, &tooLarge):
		http.Error(w, "The conversation is larger than 32 MiB. Start a new one.", http.StatusRequestEntityTooLarge)
	case err != nil:
		http.Error(w, "The body is not a RunAgentInput: "+err.Error(), http.StatusBadRequest)
	case in.ThreadID == "":
		http.Error(w, "The body needs a threadId.", http.StatusBadRequest)
	case in.RunID == "" && needsRun:
		http.Error(w, "The body needs a runId.", http.StatusBadRequest)
	default:
		return in, true
	}
	return nil, false
}

// openStream ignores write errors: they mean that the client has gone, which also ends the request's context.
func openStream(w http.ResponseWriter) (send func(frames ...string)) {
	w.Header().Set("Content-Type", "text/event-stream; charset=utf-8")
	w.Header().Set("Cache-Control", "no-cache")
	return func(frames ...string) {
		for _, text := range frames {
			_, _ = io.WriteString(w, text)
		}
		_ = http.NewResponseController(w).Flush()
	}
}
