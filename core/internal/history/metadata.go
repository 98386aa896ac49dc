package history

import (
	"github.com/agui-wasm/agui-wasm/core/internal/change"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
)

// Any event may bring metadata, which is merged one level deep. Only the members that it changes are shown again.

const metadataKey = "metadata"

// MergeMetadata merges more into an item's.
func (h *History) MergeMetadata(it *Item, more *jsonv.Value) {
	held := it.Fields.Get(metadataKey)
	if held.Kind() != jsonv.Object || it.Step == nil {
		h.SetField(it, metadataKey, jsonv.NewObject().Merge(held).Merge(more))
		return
	}
	h.mergeMembers(held, more, func(key string, value *jsonv.Value) {
		var path change.Path
		if it != it.Step.own {
			path = it.entryPath()
		}
		h.show(it.Step, value, append(path, change.Key(metadataKey), change.Key(key))...)
	})
}

// MergeCallMetadata merges more into a call's.
func (h *History) MergeCallMetadata(p *Part, more *jsonv.Value) {
	held := p.Fields.Get(metadataKey)
	if held.Kind() != jsonv.Object {
		h.Set(p, metadataKey, more.Clone())
		return
	}
	h.mergeMembers(held, more, func(key string, value *jsonv.Value) {
		h.showInPart(p, value, change.Key("parts"), change.Index(p.index), change.Key(metadataKey), change.Key(key))
	})
}

func (h *History) mergeMembers(held, more *jsonv.Value, show func(key string, value *jsonv.Value)) {
	for _, member := range more.Members() {
		before := held.Get(member.Key)
		if jsonv.SameText(before, member.Value) {
			continue
		}
		if h.Size += member.Value.Size() - before.Size(); before == nil {
			h.Size += held.Overhead(member.Key)
		}
		held.Set(member.Key, member.Value)
		show(member.Key, member.Value)
	}
}
