package protocol

import (
	"github.com/agui-wasm/agui-wasm/core/internal/fault"
)

// expand turns a chunk into the start and content events that it stands for.
func (r *Reader) expand(e *Event) *fault.Error {
	opener := e.Type.opener()
	item, err := r.continued(e)
	if err != nil {
		return err
	}
	if item != nil {
		if item, err = r.checkRepeats(item, e); err != nil {
			return err
		}
	}
	if item == nil {
		if err := r.openChunked(e); err != nil || len(e.Delta) == 0 {
			return err
		}
	} else if e.ID = item.ID; len(e.Delta) == 0 && e.Metadata == nil {
		return nil
	}
	e.Type, e.derived = opener+content, true
	return r.track(e)
}

// continued returns the open chunked item that e adds to, or nil.
func (r *Reader) continued(e *Event) (*Item, *fault.Error) {
	var found *Item
	candidates := 0
	for _, item := range r.lanes {
		switch {
		case item.opener != e.Type.opener() || !item.open:
		case e.ID == item.ID || e.ID == "" && e.Owner == item.Owner:
			return item, nil
		case e.ID == "" && e.Owner == "":
			found = item
			candidates++
		}
	}
	if candidates > 1 {
		return nil, fault.Invalid("The server sent a " + e.Type.String() + " that could belong to several subagents")
	}
	return found, nil
}

// checkRepeats returns nil if the chunk starts another call under the same id.
func (r *Reader) checkRepeats(item *Item, e *Event) (*Item, *fault.Error) {
	if e.body == item.opening || e.body == item.checked {
		return item, nil
	}
	for _, field := range [...]string{"role", "name", "toolCallName", "parentMessageId"} {
		was, now := item.opening.GetStr(field), e.Str(field)
		if now == "" || now == was || was == "" && now == "assistant" && field == "role" {
			continue
		}
		if err := r.violation(item.describe(e.Type) + " changes its " + field); err != nil || field == "toolCallName" {
			return nil, err
		}
	}
	item.checked = e.body
	return item, nil
}

func (r *Reader) openChunked(e *Event) *fault.Error {
	opener := e.Type.opener()
	nameless := opener == CallStart && e.Str("toolCallName") == ""
	if e.ID == "" || nameless {
		if err := r.violation("the first " + e.Type.String() + " of an item lacks its id or name"); err != nil {
			return err
		}
	}
	if e.ID == "" && opener == CallStart && !nameless {
		e.Type = opener // a name with no id is a new call, not more of the latest
	}
	item := r.item(e)
	if item.open && !r.inLane(item) {
		return r.violation(item.describe(opener+chunk) + " came between its start and end")
	}
	if err := r.closeLanes(e, Implied); err != nil || nameless {
		return err
	}
	r.lanes = append(r.lanes, item)
	return r.start(item, e.derive(opener))
}

func (r *Reader) inLane(item *Item) bool {
	for _, chunked := range r.lanes {
		if chunked == item {
			return true
		}
	}
	return false
}

// closeLanes ends the chunked items that cannot continue past e.
func (r *Reader) closeLanes(e *Event, ending Ending) *fault.Error {
	if e.Type >= ActivitySnapshot || e.Type == SubagentStarted {
		return nil
	}
	all := e.Type == RunFinished || e.Type == RunError || e.Type == MessagesSnapshot
	kept := r.lanes[:0]
	for _, item := range r.lanes {
		if !all && item.Owner != e.Owner {
			kept = append(kept, item)
		} else if err := r.close(item, ending); err != nil {
			return err
		}
	}
	r.lanes = kept
	return nil
}
