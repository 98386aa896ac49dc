package thread

import (
	"cmp"
	"slices"

	"github.com/agui-wasm/agui-wasm/core/internal/fault"
	"github.com/agui-wasm/agui-wasm/core/internal/history"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
	"github.com/agui-wasm/agui-wasm/core/internal/link"
	"github.com/agui-wasm/agui-wasm/core/internal/shape"
)

// paging reads the endpoint's history, page by page, until it has reached what we hold or has added to it.
type paging struct {
	link *link.Link
	// reading is the id of the host's work on a page that has come.
	reading int
	// older is set if it began at a cursor, and so before all that we hold.
	older bool
	// pages are the lists of messages so far, the newest first. met is set once one of them has reached what we hold.
	pages   []*jsonv.Value
	met     bool
	newest  *jsonv.Value
	cursors []string
}

var pageShape = &shape.Shape{Kind: jsonv.Object, Open: true, Fields: []shape.Field{
	{Name: "messages", Shape: &shape.Shape{Kind: jsonv.Array, Item: &shape.Object}, Need: shape.Required},
	{Name: "before", Shape: &shape.Text},
	{Name: "runId", Shape: &shape.Text},
	{Name: "interrupts", Shape: history.InterruptList},
}}

func (t *Thread) loadOlder() *fault.Error {
	switch cursor := t.History.Cursor(); {
	case !t.offers(link.History):
		return fault.Invalid(`the endpoint has no "history"`)
	case t.paging != nil:
	case cursor.IsTrue():
		t.Out.Settle(nil, "")
	default:
		t.paging = &paging{older: cursor != nil}
		t.askForPage(cursor.Str())
	}
	return nil
}

func (t *Thread) askForPage(before string) {
	request := t.requestFor(link.History, "")
	request.Before, t.paging.cursors = before, append(t.paging.cursors, before)
	t.paging.link = link.Open(t.Out, request)
}

// concludePage has the host read a page that has come whole.
func (t *Thread) concludePage() {
	p := t.paging
	if over, err := p.link.ConcludeDocument(); err != nil {
		t.endPaging(err)
	} else if over {
		t.Out.Body.Bytes = append(t.Out.Body.Bytes, jsonv.ValidUTF8(p.link.Document())...)
		p.link, p.reading = nil, t.Out.NextID()
		t.Out.Do("page", p.reading).Close('}')
	}
}

func (t *Thread) takePage(page *jsonv.Value, failure string) {
	err := shape.Check(page, pageShape, "page")
	if failure != "" {
		err = fault.Invalid(failure)
	}
	if err == nil {
		err = t.addPage(page)
	}
	if err != nil {
		t.endPaging(err.In("The history cannot be read"))
	}
}

func (t *Thread) addPage(page *jsonv.Value) *fault.Error {
	h, p, before := t.History, t.paging, page.GetStr("before")
	if before != "" && slices.Contains(p.cursors, before) {
		return fault.Invalid(`the server gave the cursor "` + before + `" twice`)
	}
	p.newest, p.pages = cmp.Or(p.newest, page), append(p.pages, page.Get("messages"))
	holdsAnswers, connects := !p.older && slices.ContainsFunc(h.Path, wasTaken), t.response != nil && t.response.joins != nil
	if before != "" && p.goesOn(h, holdsAnswers, connects) {
		t.askForPage(before)
		return nil
	}
	list := h.OwnBranch(p.gathered())
	first, last := h.Overlap(list, false)
	if first < 0 && holdsAnswers {
		first, last = h.Overlap(list, true)
	}
	messages := list.Members()
	older := messages
	if first >= 0 {
		older = messages[:first]
	}
	if before != "" && (first < 0 && holdsAnswers || len(older) == 0 && (!connects || len(messages) == 0)) {
		t.askForPage(before)
		return nil
	}
	cursor := t.History.Cursor()
	if err := t.addNewer(messages, last, connects); err != nil {
		return err
	}
	if len(older) > 0 {
		replaced, err := h.Prepend(older)
		if err != nil {
			return err
		}
		t.State.Journal.Inherit(replaced, false)
	}
	switch {
	case cursor != nil && len(older) == 0 && connects:
	case before == "":
		h.SetCursor(jsonv.True())
	default:
		h.SetCursor(jsonv.NewString(before))
	}
	t.Tools.Loaded(t.response == nil)
	t.endPaging(h.CheckSize(0))
	return nil
}

// goesOn reports whether the latest page alone shows that another is needed, which spares going over all of them again.
func (p *paging) goesOn(h *history.History, holdsAnswers, connects bool) bool {
	list := h.OwnBranch(p.pages[len(p.pages)-1])
	if first, _ := h.Overlap(list, false); first >= 0 {
		p.met = true
		return first == 0 && !connects
	}
	first, _ := h.Overlap(list, true)
	p.met = p.met || first >= 0
	return holdsAnswers && !p.met
}

func (p *paging) gathered() *jsonv.Value {
	list := jsonv.NewArray()
	for _, page := range slices.Backward(p.pages) {
		for _, member := range page.Members() {
			list.Push(member.Value)
		}
	}
	return list
}

// addNewer adds what follows the last message that we hold. If we hold more of that turn, only later turns count.
func (t *Thread) addNewer(messages []jsonv.Member, last int, connects bool) *fault.Error {
	if last < 0 || !connects {
		return nil
	}
	newer := messages[last+1:]
	for ends := t.History.EndsWith(messages[last].Value.GetStr("id")); !ends && len(newer) > 0 && newer[0].Value.GetStr("role") != history.User; {
		newer = newer[1:]
	}
	steps, err := t.History.ReadNew(newer)
	t.appendSteps(steps)
	return err
}

func (t *Thread) appendSteps(steps []*history.Step) {
	for _, s := range steps {
		t.History.Insert(s, t.History.End())
	}
}

// endPaging settles loadOlder, and lets a connection go on that began with the newest page.
func (t *Thread) endPaging(err *fault.Error) {
	newest, failure := t.paging.newest, ""
	if t.paging = nil; err != nil {
		failure = err.Message
	}
	t.Out.Settle(nil, failure)
	switch r := t.response; {
	case r == nil || r.joins == nil || r.link != nil:
	case err != nil:
		t.endResponse(err, false)
	default:
		t.interrupts.closePassed()
		if asked := newest.Get("interrupts"); asked.Len() > 0 && len(t.interrupts.askers) == 0 {
			asker := history.NewStep(history.Assistant, history.Done)
			t.History.Insert(asker, t.History.End())
			t.interrupts.ask(asker, asked.Copy())
		}
		t.openConnection(newest.GetStr("runId"))
	}
}

func (t *Thread) dropPaging() {
	if p := t.paging; p != nil && p.link != nil {
		p.link.Close()
	}
	t.paging = nil
}
