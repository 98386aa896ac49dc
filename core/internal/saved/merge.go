package saved

import (
	"github.com/agui-wasm/agui-wasm/core/internal/history"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
)

// Merge joins what two tabs have made of one stored record. Where both changed the same value, first's counts.
// A nil value is a record or member that is absent. One that either side has changed is never dropped.
func Merge(base, first, second *jsonv.Value) *jsonv.Value {
	switch kind := first.Kind(); {
	case jsonv.Equal(base, first), first == nil && !jsonv.Equal(base, second):
		return second
	case first.Str() == history.Declined && second != nil: // which new input says for the person, and their own reason outranks
		return second
	case kind < jsonv.Array || kind != second.Kind() || jsonv.Equal(base, second):
		return first
	case kind == jsonv.Object:
		return mergeMembers(base, first, second)
	}
	list := jsonv.NewArray()
	for _, member := range mergeMembers(byIdentity(base), byIdentity(first), byIdentity(second)).Members() {
		list.Push(member.Value)
	}
	return list
}

func mergeMembers(base, first, second *jsonv.Value) *jsonv.Value {
	merged := jsonv.NewObject().Merge(second).Merge(first)
	for _, member := range jsonv.NewObject().Merge(merged).Members() {
		merged.Set(member.Key, Merge(base.Get(member.Key), first.Get(member.Key), second.Get(member.Key)))
	}
	return merged
}

// byIdentity returns a list as an object, whose keys are the items' ids or else their text.
func byIdentity(list *jsonv.Value) *jsonv.Value {
	items := jsonv.NewObject()
	for _, member := range list.Members() {
		key := member.Value.Get("id")
		if key == nil {
			key = member.Value
		}
		name := string(key.Encode())
		for items.Get(name) != nil {
			name += "+"
		}
		items.Set(name, member.Value)
	}
	return items
}
