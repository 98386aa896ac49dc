package reduce

import (
	"cmp"
	"strconv"

	"github.com/agui-wasm/agui-wasm/core/internal/effect"
	"github.com/agui-wasm/agui-wasm/core/internal/history"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
	"github.com/agui-wasm/agui-wasm/core/internal/protocol"
	"github.com/agui-wasm/agui-wasm/core/internal/shape"
)

// PauseEvent is the CUSTOM event with which servers paused a run before AG-UI had interrupts.
const PauseEvent = "on_interrupt"

func (r *Reducer) takeCustom(e *protocol.Event) {
	r.Out.Emit(effect.Custom, e.Value())
	name, value := e.Str("name"), e.Get("value")
	for _, kept := range r.KeepCustom.Members() {
		if kept.Value.Str() == name {
			r.keepCustom(e)
			break
		}
	}
	switch name {
	case PauseEvent:
		r.pauses = jsonv.Appended(r.pauses, r.interruptOf(e, history.ParseResult(value)))
		if r.Outcome.Finished && r.Succeeding() && r.Outcome.Interrupts == nil {
			r.Outcome.Interrupts = r.pauses
		}
	case "PredictState":
		r.predicts = history.ParseResult(value)
		for _, s := range r.calls {
			r.predict(s)
		}
	}
}

func (r *Reducer) keepCustom(e *protocol.Event) {
	h := r.History
	r.customs++
	id := h.FreshID("custom-" + h.Live.Fields.GetStr("runId") + "-" + strconv.Itoa(r.customs))
	part := history.NewPart(history.Custom, "", "")
	part.Fields = jsonv.NewObject().Set("name", e.Get("name")).Set("value", e.Get("value")).SetStr("subagentRunId", e.Owner)
	h.AddPart(h.AddItem(&history.Item{ID: id, Role: history.Activity}), part)
}

// interruptOf returns the interrupt that a pause stands for. Its value is one already, or anything that a graph may ask.
func (r *Reducer) interruptOf(e *protocol.Event, value *jsonv.Value) *jsonv.Value {
	interrupt := jsonv.NewObject()
	for _, field := range protocol.Interrupt.Fields {
		if given := shape.Spelled(value, field.Name); given.Kind() == field.Shape.Kind {
			interrupt.Set(field.Name, given.Clone())
		}
	}
	rawID := e.Get("rawEvent").GetStr("id")
	if rawID == "" && interrupt.Get("id") != nil && interrupt.Get("reason") != nil {
		return interrupt
	}
	minted := r.History.Live.Fields.GetStr("runId") + "-" + strconv.Itoa(r.pauses.Len()+1)
	interrupt.SetStr("id", cmp.Or(rawID, minted)).SetStr("reason", cmp.Or(interrupt.GetStr("reason"), PauseEvent))
	interrupt.SetStr("message", cmp.Or(value.Str(), interrupt.GetStr("message"), value.GetStr("question"), value.GetStr("prompt")))
	return interrupt.Set("metadata", jsonv.NewObject().SetStr("event", PauseEvent).Set("value", value))
}
