package thread

import (
	"slices"

	"github.com/agui-wasm/agui-wasm/core/internal/history"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
)

// Params are what a send adds to requests: context, forwardedProps, headers and, until it is used, a runId.

// paramsOf returns those of a send, or nil.
func paramsOf(send *jsonv.Value) (params *jsonv.Value) {
	for _, key := range [...]string{"context", "forwardedProps", "headers"} {
		if value := send.Get(key); value.Len() > 0 || value.Kind() > jsonv.Null && value.Kind() < jsonv.Array {
			params = history.With(params, key, value.Clone())
		}
	}
	if id := send.Get("metadata").Take("runId"); id.Str() != "" {
		params = history.With(params, "runId", id)
	}
	return params
}

func (t *Thread) turnParams() *jsonv.Value {
	if question := t.History.Question(); question != nil {
		return question.Params
	}
	return nil
}

// takeRunID returns the id that a step's send chose, which is for one request only.
func takeRunID(s *history.Step) string {
	id := s.Params.Take("runId").Str()
	if s.Params.Len() == 0 {
		s.Params = nil
	}
	return id
}

// layered returns params with more on top. A context entry replaces one with its description.
func layered(params, more *jsonv.Value) *jsonv.Value {
	if params == nil {
		return more
	}
	if more == nil {
		return params
	}
	var context *jsonv.Value
	added := more.Get("context").Members()
	for _, entry := range params.Get("context").Members() {
		replaces := func(other jsonv.Member) bool {
			return other.Value.GetStr("description") == entry.Value.GetStr("description")
		}
		if !slices.ContainsFunc(added, replaces) {
			context = jsonv.Appended(context, entry.Value)
		}
	}
	for _, entry := range added {
		context = jsonv.Appended(context, entry.Value)
	}
	all := jsonv.NewObject().Merge(params).Merge(more).Set("context", context)
	for _, key := range [...]string{"forwardedProps", "headers"} {
		all.Set(key, overlaid(params.Get(key), more.Get(key)))
	}
	return all
}

// overlaid merges two objects, one level deep. Of other values, the upper one counts.
func overlaid(lower, upper *jsonv.Value) *jsonv.Value {
	switch {
	case lower.Kind() == jsonv.Object && upper.Kind() == jsonv.Object:
		return jsonv.NewObject().Merge(lower).Merge(upper)
	case upper.Kind() > jsonv.Null:
		return upper
	}
	return lower
}
