package history

import (
	"cmp"
	"slices"

	"github.com/agui-wasm/agui-wasm/core/internal/change"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
)

// pendingCalls is what pendingToolCalls lists. The host takes each from its message, so none is written twice.
type pendingCalls struct {
	calls []*Part
	// settled is set if some of them no longer wait. Those are marked as changed.
	settled bool
	// shown is the host's list, and stale is set if that may be out of date.
	shown []*Part
	stale bool
}

// Pending returns the calls that wait for a person or for the app.
func (h *History) Pending() []*Part {
	if pending := &h.pending; pending.settled {
		pending.calls, pending.settled = slices.DeleteFunc(pending.calls, func(p *Part) bool { return p.changed && p.Pending() == "" }), false
	}
	return h.pending.calls
}

// addPending keeps the list in the order of the path, which is all that a reopened thread can know.
func (h *History) addPending(p *Part) {
	calls := h.Pending()
	at := len(calls)
	for at > 0 && cmp.Or(calls[at-1].Step().index-p.Step().index, calls[at-1].index-p.index) > 0 {
		at--
	}
	h.pending.calls, h.pending.stale = slices.Insert(calls, at, p), true
}

// WritePending writes the list of pending calls.
func (h *History) WritePending(w *jsonv.Writer) *jsonv.Writer {
	w.Open('[')
	for _, p := range h.Pending() {
		p.write(w)
	}
	return w.Close(']')
}

// PublishPending brings pendingToolCalls up to date. It is called once for each reply.
func (h *History) PublishPending() {
	if h.pending.stale {
		h.publishPending()
	}
}

func (h *History) publishPending() {
	shown, calls := h.pending.shown, h.Pending()
	from, oldEnd, newEnd := 0, len(shown), len(calls)
	for from < min(oldEnd, newEnd) && shown[from] == calls[from] {
		from++
	}
	for from < min(oldEnd, newEnd) && shown[oldEnd-1] == calls[newEnd-1] {
		oldEnd, newEnd = oldEnd-1, newEnd-1
	}
	place := func(i int) change.Path { return change.Path{change.Key("pendingToolCalls"), change.Index(i)} }
	if from < max(oldEnd, newEnd) {
		h.log.Splice(place(from), oldEnd-from, make([]*jsonv.Value, newEnd-from)...)
	}
	for i, p := range calls {
		if p.changed || from <= i && i < newEnd {
			path := p.Path("")
			h.log.Copy(place(i), path[:len(path)-1])
			p.changed = false
		}
	}
	h.pending.shown, h.pending.stale = append(shown[:from], calls[from:]...), false
}
