package reduce

import (
	"cmp"
	"slices"

	"github.com/agui-wasm/agui-wasm/core/internal/effect"
	"github.com/agui-wasm/agui-wasm/core/internal/history"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
	"github.com/agui-wasm/agui-wasm/core/internal/protocol"
	"github.com/agui-wasm/agui-wasm/core/internal/tools"
)

func (r *Reducer) addResult(e *protocol.Event) {
	h, content, id := r.History, e.Get("content"), e.Str("messageId")
	if content == nil {
		content = jsonv.NewString("")
	}
	if h.IsStandIn(e.ID, content) {
		return
	}
	call := r.callFor(e.ID)
	if call != nil && call.Answer != nil && call.Answer.ID != id && !h.InTurn(call.Step()) {
		if jsonv.Equal(call.Answer.Result, content) {
			return
		}
		call = nil // an earlier turn's id, perhaps about to be used again
	}
	fields := jsonv.NewObject().Set("toolCallId", jsonv.NewString(e.ID)).SetStr("subagentRunId", e.Owner).Set("metadata", e.Metadata)
	result := &history.Item{ID: cmp.Or(id, "result-"+e.ID), Role: history.Tool, Fields: fields, Result: content}
	switch {
	case call == nil:
		r.keepEarlyResult(e.ID, result)
	case r.Tools.IsFrontend(call.Name) && r.madeNow(call) && (call.Answer == nil || call.Answer.ByApp()):
		r.doubt().results = append(r.doubt().results, heldResult{call, result})
	case r.Tools.IsFrontend(call.Name):
		r.takeResult(call, result)
	default:
		r.workOn()
		r.takeResult(call, result)
	}
}

func (r *Reducer) takeResult(call *history.Part, result *history.Item) {
	h, fields, content := r.History, result.Fields, result.Result
	switch {
	case call.Answer != nil && (call.Answer.ByApp() || r.Tools.IsFrontend(call.Name)) && !call.Recent:
		// The app's answer stays. Within the call's own response it cannot, or the outcome would depend on a handler's speed.
	case call.Answer == nil || call.Answer.ByApp():
		r.giveResult(call, result)
	default:
		held := call.Answer
		if metadata := fields.Get("metadata"); metadata != nil {
			h.MergeMetadata(held, metadata)
		}
		if h.SetField(held, "subagentRunId", fields.Get("subagentRunId")); !jsonv.Equal(held.Result, content) {
			held.Result = content
			h.Set(call, "result", history.ParseResult(content))
			h.ShowAnswer(call)
			r.announceResult(call)
		}
	}
}

// callFor returns the call that a result is for: the first in the newest step with that id that has none, or
// else the last. In their own response, the app's answers do not count, as they may or may not have come yet.
func (r *Reducer) callFor(id string) *history.Part {
	newest := r.History.NewestCall(id)
	var found *history.Part
	for p := newest; p != nil && p.Step() == newest.Step(); p = p.Previous() {
		open := p.Answer == nil || p.Recent && p.Answer.ByApp()
		if r.doubts != nil && slices.ContainsFunc(r.doubts.results, func(held heldResult) bool { return held.call == p }) {
			continue
		}
		if open && p.Whole() && (found == nil || found.Dispatched || !p.Dispatched) {
			found = p
		}
	}
	return cmp.Or(found, newest)
}

func (r *Reducer) keepEarlyResult(callID string, result *history.Item) {
	result.ID = r.History.FreshID(result.ID)
	if r.History.AddItem(result); r.early == nil {
		r.early = map[string]*history.Item{}
	}
	if first := r.early[callID]; first == nil || !first.Held() {
		r.early[callID] = result
	}
	r.Warn(`a result came for the tool call "` + callID + `", which has not started`)
}

func (r *Reducer) adoptEarlyResult(call *history.Part) {
	if result := r.early[call.ID]; result != nil && result.Held() && result.Step == r.History.Live && result.Fields.GetStr("toolCallId") == call.ID {
		delete(r.early, call.ID)
		r.History.TakeOut(result)
		r.giveResult(call, result)
	}
}

func (r *Reducer) giveResult(call *history.Part, result *history.Item) {
	h := r.History
	h.Set(call, "result", history.ParseResult(result.Result))
	if h.SetAnswer(call, result); call.Step() != h.Live {
		h.Live.Acted = true
		h.Changed(h.Live)
	}
	r.announceResult(call)
}

func (r *Reducer) announceResult(call *history.Part) {
	if r.Out.Wants(effect.ToolCallResult) {
		r.Out.Emit(effect.ToolCallResult, tools.Payload(call).Set("result", call.Fields.Get("result")))
	}
	if call.Status != history.InputStreaming {
		if !r.Passive {
			r.Tools.Resolved(call)
		}
		r.Progress.Show(Loading, r.Out)
	}
}
