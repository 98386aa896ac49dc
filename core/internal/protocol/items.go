package protocol

import (
	"strconv"

	"github.com/agui-wasm/agui-wasm/core/internal/fault"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
)

// Item is a message, call, reasoning span, step or subagent. An id keeps its item for the whole response.
type Item struct {
	ID    string
	Owner string
	// State belongs to the sink.
	State any

	opener     Type
	namesake   *Item        // another item with the same id
	opening    *jsonv.Value // the body of the event that opened it last
	checked    *jsonv.Value // the body of a later chunk that agreed with it
	open       bool
	expectsEnd bool     // a start event opened it, not a chunk or stray content
	announced  bool     // opened in this run
	early      []*Event // a call's events that came before its start
}

// find returns the item of a family with that id, or nil. Only steps are told apart by owner.
func (r *Reader) find(opener Type, id, owner string) *Item {
	item := r.items[id]
	for item != nil && (item.opener != opener || opener == StepStarted && item.Owner != owner) {
		item = item.namesake
	}
	return item
}

func (i *Item) describe(t Type) string { return t.String() + ` for "` + i.ID + `"` }

// item finds or makes the item that e speaks of. An event with no id means the latest of its family.
func (r *Reader) item(e *Event) *Item {
	opener := e.Type.opener()
	latest := r.latest[opener]
	switch {
	case opener == StepStarted:
	case latest != nil && latest.ID == e.ID:
		return latest
	case e.ID != "":
	case latest != nil && e.Type != opener:
		e.ID, e.derived = latest.ID, true
		return latest
	default:
		r.minted++
		e.ID, e.derived = r.runID+"-"+strconv.Itoa(r.minted), true
	}
	item := r.find(opener, e.ID, e.Owner)
	if item == nil {
		if r.items == nil {
			r.items = map[string]*Item{}
		}
		item = &Item{ID: e.ID, Owner: e.Owner, opener: opener, namesake: r.items[e.ID]}
		r.items[e.ID] = item
	}
	r.latest[opener] = item
	return item
}

// track passes on an event that opens, extends or closes an item.
func (r *Reader) track(e *Event) *fault.Error {
	item := r.item(e)
	e.Item = item
	if e.Type == item.opener {
		return r.start(item, e)
	}
	if e.Owner != "" && e.Owner != item.Owner {
		if err := r.violation(item.describe(e.Type) + " names another subagent than its start"); err != nil {
			return err
		}
	}
	extends := e.Type.streamed() && e.Type.phase() == content
	if !item.open {
		if err := r.violation(item.describe(e.Type) + " came while that was not open"); err != nil {
			return err
		}
		switch {
		case item.opener == CallStart && item.opening == nil && (extends || item.early != nil):
			r.postpone(item, e)
			return nil
		case !extends:
			return nil
		case item.opener != CallStart:
			if err := r.open(item, e.derive(item.opener)); err != nil {
				return err
			}
		}
	}
	item.open = item.open && extends
	return r.Sink.Apply(e)
}

func (r *Reader) start(item *Item, e *Event) *fault.Error {
	again := item.open || item.announced && item.opener == SubagentStarted
	if again {
		if err := r.violation(item.describe(e.Type) + " came twice"); err != nil {
			return err
		}
		// A call is closed and opened again, as its arguments may start over too.
		if item.open && item.opener != CallStart {
			if item.opener.streamed() && e.Metadata != nil {
				more := e.derive(item.opener + content)
				more.body.Set("delta", jsonv.NewString(""))
				return r.Sink.Apply(more)
			}
			return nil
		}
		if err := r.close(item, Implied); err != nil {
			return err
		}
	}
	if parent := e.Str("parentSubagentRunId"); parent != "" && r.find(SubagentStarted, parent, "") == nil {
		if err := r.violation(item.describe(e.Type) + " names a parent that has not started"); err != nil {
			return err
		}
	}
	if item.opener == CallStart {
		message := r.find(TextStart, e.Str("parentMessageId"), "")
		switch {
		case message == nil || message.Owner == e.Owner:
		case e.Owner == "":
			e.Owner = message.Owner
		default:
			if err := r.violation(item.describe(e.Type) + " names another subagent than its message"); err != nil {
				return err
			}
		}
	}
	return r.open(item, e)
}

func (r *Reader) open(item *Item, e *Event) *fault.Error {
	if e.Owner != "" {
		item.Owner = e.Owner
	}
	item.open, item.announced, item.opening, e.Item = true, true, e.body, item
	item.expectsEnd = item.opener.streamed() && !e.derived
	r.opened = append(r.opened, item)
	early := item.early
	item.early = nil
	err := r.Sink.Apply(e)
	for i := 0; i < len(early) && err == nil; i++ {
		err = r.track(early[i])
	}
	return err
}

func (r *Reader) postpone(item *Item, e *Event) {
	if item.early == nil {
		r.opened = append(r.opened, item)
	}
	item.early = append(item.early, e.Keep())
}

func (r *Reader) close(item *Item, ending Ending) *fault.Error {
	if !item.open {
		return nil
	}
	item.open = false
	return r.Sink.Apply(&Event{
		Type: item.opener.closer(), ID: item.ID, Owner: item.Owner, Item: item, Ending: ending, derived: true,
	})
}
