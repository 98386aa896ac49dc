package thread

import (
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
)

// A host may free an agent that is at rest, and open it again from its own copy when that is next used.

// writeAgenda writes what such an agent would otherwise forget.
func (t *Thread) writeAgenda(w *jsonv.Writer) {
	w.Open('{').Flag("paused", t.agenda.paused).Flag("resume", t.agenda.resume).Field("params", t.agenda.params)
	w.OptionalStr("began", t.agenda.began).Flag("unconnected", t.agenda.unconnected)
	w.Flag("followUp", t.Tools.FollowUp).Flag("unsent", t.Tools.Unsent).Key("rounds").Int(t.rounds).Close('}')
}

func (t *Thread) readAgenda(kept *jsonv.Value) {
	if kept == nil {
		return
	}
	t.agenda.paused, t.agenda.resume, t.agenda.params = kept.Get("paused").IsTrue(), kept.Get("resume").IsTrue(), kept.Get("params")
	t.agenda.began, t.agenda.unconnected = kept.GetStr("began"), kept.Get("unconnected").IsTrue()
	t.Tools.FollowUp, t.Tools.Unsent, t.rounds = kept.Get("followUp").IsTrue(), kept.Get("unsent").IsTrue(), kept.Get("rounds").Int(0)
}
