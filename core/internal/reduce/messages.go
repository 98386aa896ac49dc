package reduce

import (
	"cmp"
	"slices"

	"github.com/agui-wasm/agui-wasm/core/internal/fault"
	"github.com/agui-wasm/agui-wasm/core/internal/history"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
	"github.com/agui-wasm/agui-wasm/core/internal/patch"
	"github.com/agui-wasm/agui-wasm/core/internal/protocol"
)

// itemKey names a message as the server does. Its id in the history differs if that one was taken.
func itemKey(role, id string) string { return role + " " + id }

// item returns the AG-UI message that an event of this response writes to, making it if need be.
func (r *Reducer) item(role, id string, fields *jsonv.Value, hasContent bool) *history.Item {
	key := itemKey(role, id)
	if it := r.items[key]; it != nil && it.TakesParts() {
		return it
	}
	h := r.History
	known := h.Item(id)
	switch {
	case known == nil:
	case known.Role == role && known.TakesParts() && (role == history.Activity || known.Step == h.Live):
		return r.remember(key, known)
	case role == history.Assistant && known.Role == history.Reasoning && known.Step == h.Live:
		// The answer gets the id, as calls and snapshots refer to it.
		r.Warn(`the id "` + id + `" is used for both reasoning and an answer`)
		h.Rename(known)
	case known.Role != role || !h.InTurn(known.Step):
		r.Warn(`the id "` + id + `" is that of an earlier message, so this one gets another`)
	}
	return r.remember(key, h.AddItem(&history.Item{ID: h.FreshID(id), Role: role, Fields: fields, HasContent: hasContent}))
}

// find returns the AG-UI message that the server means by an id, or nil. It may have another role.
func (r *Reducer) find(role, id string) *history.Item {
	if it := r.items[itemKey(role, id)]; it != nil && it.Held() {
		return it
	}
	return r.History.Item(id)
}

func (r *Reducer) remember(key string, it *history.Item) *history.Item {
	if r.items == nil {
		r.items = map[string]*history.Item{}
	}
	r.items[key] = it
	return it
}

func ownerField(owner string) *jsonv.Value {
	if owner == "" {
		return nil
	}
	return jsonv.NewObject().SetStr("subagentRunId", owner)
}

func (r *Reducer) mergeMetadata(it *history.Item, e *protocol.Event) {
	if e.Metadata != nil {
		r.History.MergeMetadata(it, e.Metadata)
	}
}

func (r *Reducer) sign(e *protocol.Event) {
	var set func(key string, value *jsonv.Value)
	if e.Str("subtype") == "tool-call" {
		if call := r.History.NewestCall(e.ID); call != nil {
			set = func(key string, value *jsonv.Value) { r.History.Set(call, key, value) }
		}
	} else {
		it := r.find(history.Reasoning, e.ID)
		if it == nil && slices.Contains(r.spans, e.ID) { // reasoning that the model keeps to itself
			it = r.item(history.Reasoning, e.ID, nil, false)
		}
		if it != nil && it.Role != history.Activity {
			set = func(key string, value *jsonv.Value) { r.History.SetField(it, key, value) }
		}
	}
	if set == nil {
		r.Warn(`the encrypted value for the unknown "` + e.ID + `" is ignored`)
		return
	}
	set("encryptedValue", e.Get("encryptedValue"))
	set("encryptedValueType", e.Get("encryptedValueType"))
}

func (r *Reducer) setActivity(e *protocol.Event) {
	it := r.item(history.Activity, e.ID, ownerField(e.Owner), false)
	r.mergeMetadata(it, e)
	if len(it.Parts) == 0 {
		part := history.NewActivity(e.Get("activityType"), e.Get("content"))
		part.Fields.SetStr("subagentRunId", e.Owner)
		r.History.AddPart(it, part)
	} else if replace := e.Get("replace"); replace == nil || replace.IsTrue() {
		r.History.Set(it.Parts[0], "activityType", e.Get("activityType"))
		r.History.Set(it.Parts[0], "content", e.Get("content"))
		r.History.Set(it.Parts[0], "subagentRunId", e.Get("subagentRunId"))
		r.History.SetField(it, "subagentRunId", e.Get("subagentRunId"))
	}
}

func (r *Reducer) patchActivity(e *protocol.Event) *fault.Error {
	it := r.find(history.Activity, e.ID)
	if it == nil || it.Role != history.Activity || len(it.Parts) == 0 {
		r.Warn(`the ACTIVITY_DELTA for the unknown "` + e.ID + `" is ignored`)
		return nil
	}
	part := it.Parts[0]
	if e.Owner != "" && e.Owner != part.Owner() {
		err := fault.Invalid(`the ACTIVITY_DELTA for "` + e.ID + `" names another subagent than its snapshot`)
		if r.Literal {
			return err.In("The server broke the AG-UI protocol")
		}
		return r.skipPatch(e, err)
	}
	content, path := part.Fields.Get("content"), part.Path("content")
	if r.activity.Root != content {
		r.activity = patch.Document{Root: content, Size: content.Size()}
	}
	before := r.activity.Size
	err := r.activity.Apply(e.Get("patch"), &r.Out.Log, path[:])
	if err == nil {
		part.Fields.Set("content", r.activity.Root)
		r.History.Size += r.activity.Size - before
		r.mergeMetadata(it, e)
		r.History.Set(part, "activityType", cmp.Or(e.Get("activityType"), part.Fields.Get("activityType")))
	}
	return r.skipPatch(e, err)
}
