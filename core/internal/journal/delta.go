package journal

import (
	"slices"

	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
)

// A delta says how a value changed, in a way that still applies after other changes. It is one of:
//
//	{"set": value}
//	{"keys": {key: delta, or null to remove}}
//	{"length": n, "items": [[index, digest, delta or null]], "at": index, "insert": [values]}
//
// An array's item is known by a digest, as an index may come to mean another.

// digestOf returns that of an item or, negated, that of its id.
func digestOf(item *jsonv.Value) int {
	if id := item.Get("id"); id != nil {
		return -jsonv.Digest(id)
	}
	return jsonv.Digest(item)
}

func null() *jsonv.Value { return jsonv.Raw(jsonv.Null, []byte("null")) }

// largestAdded bounds a new container that is described member by member, which takes several times its memory.
const largestAdded = 64 << 10

// between returns the delta from one value to another, or nil. It shares memory with after.
func between(before, after *jsonv.Value) *jsonv.Value {
	// A container that is new only adds its members, as another branch may have made it too.
	kind := after.Kind()
	alike := before.Kind() == kind || before == nil && after.Len() > 0 && after.Size() <= largestAdded
	switch {
	case jsonv.SameText(before, after):
	case kind == jsonv.Object && alike:
		return betweenObjects(before, after)
	case kind == jsonv.Array && alike:
		return betweenArrays(before.Members(), after.Members())
	case !jsonv.Equal(before, after):
		return jsonv.NewObject().Set("set", after)
	}
	return nil
}

func betweenObjects(before, after *jsonv.Value) *jsonv.Value {
	keys := jsonv.NewObject()
	for _, member := range before.Members() {
		if after.Get(member.Key) == nil {
			keys.Set(member.Key, null())
		}
	}
	for _, member := range after.Members() {
		keys.Set(member.Key, between(before.Get(member.Key), member.Value))
	}
	if keys.Len() == 0 {
		return nil
	}
	return jsonv.NewObject().Set("keys", keys)
}

func betweenArrays(before, after []jsonv.Member) *jsonv.Value {
	from, to, oldEnd, newEnd := 0, 0, len(before), len(after)
	for ; from < min(oldEnd, newEnd) && jsonv.Equal(before[from].Value, after[from].Value); from++ {
		to++
	}
	for from < min(oldEnd, newEnd) && jsonv.Equal(before[oldEnd-1].Value, after[newEnd-1].Value) {
		oldEnd, newEnd = oldEnd-1, newEnd-1
	}
	var items, insert *jsonv.Value
	note := func(i int, change *jsonv.Value) {
		if change != nil {
			entry := jsonv.Appended(jsonv.Appended(nil, jsonv.NewInt(i)), jsonv.NewInt(digestOf(before[i].Value)))
			items = jsonv.Appended(items, jsonv.Appended(entry, change))
		}
	}
	for ; from < oldEnd && to < newEnd; from, to = from+1, to+1 {
		old, next := before[from].Value, after[to].Value
		if oldEnd-from != newEnd-to && old.Kind() < jsonv.Array || !jsonv.Equal(old.Get("id"), next.Get("id")) {
			break
		}
		note(from, between(old, next))
	}
	for ; from < oldEnd; from++ {
		note(from, null())
	}
	for ; to < newEnd; to++ {
		insert = jsonv.Appended(insert, after[to].Value)
	}
	if items == nil && insert == nil {
		return nil
	}
	return jsonv.NewObject().Set("length", jsonv.NewInt(len(before))).Set("items", items).Set("at", jsonv.NewInt(oldEnd)).Set("insert", insert)
}

// apply returns value after as much of a delta as still fits. It changes value, and makes objects that are missing.
func apply(value, delta *jsonv.Value) *jsonv.Value {
	keys := delta.Get("keys")
	switch {
	case delta.Kind() == jsonv.Null:
		return nil
	case delta.Get("set") != nil:
		return delta.Get("set").Clone()
	case keys == nil:
		return applyToArray(value, delta)
	}
	object := value
	if value.Kind() <= jsonv.Null {
		object = jsonv.NewObject()
	}
	if object.Kind() != jsonv.Object {
		return value
	}
	for _, member := range keys.Members() {
		object.Set(member.Key, apply(object.Get(member.Key), member.Value))
	}
	if object.Len() == 0 {
		return value
	}
	return object
}

func applyToArray(array, delta *jsonv.Value) *jsonv.Value {
	insert, length := delta.Get("insert"), delta.Get("length").Int(0)
	if array.Kind() != jsonv.Array && (array.Kind() > jsonv.Null || insert == nil) {
		return array
	}
	members := array.Members()
	if delta.Get("items") == nil && array.Kind() == jsonv.Array && delta.Get("at").Int(0) >= length {
		for _, member := range insert.Members() {
			array.Push(member.Value.Clone())
		}
		return array
	}
	items, changed := slices.Clone(members), map[int]bool{}
	var places map[int][]int // by digest
	for _, entry := range delta.Get("items").Members() {
		if entry.Value.Len() < 3 {
			continue
		}
		i, digest, change := entry.Value.At(0).Int(0), entry.Value.At(1).Int(0), entry.Value.At(2)
		if uint(i) >= uint(len(items)) || changed[i] || digestOf(items[i].Value) != digest {
			if places == nil {
				places = placesOf(members)
			}
			if found := slices.IndexFunc(places[digest], func(i int) bool { return !changed[i] }); found >= 0 {
				i = places[digest][found]
			} else if digest < 0 || len(items) != length || change.Kind() == jsonv.Null || uint(i) >= uint(length) || changed[i] {
				if set := change.Get("set"); set != nil {
					insert = jsonv.Appended(insert.Clone(), set)
				}
				continue
			}
		}
		items[i].Value, changed[i] = apply(items[i].Value, change), true
	}
	at := max(0, min(delta.Get("at").Int(0), len(items)))
	if delta.Get("at").Int(0) >= length {
		at = len(items)
	}
	result := jsonv.NewArray()
	for _, member := range slices.Concat(items[:at], insert.Clone().Members(), items[at:]) {
		if member.Value != nil {
			result.Push(member.Value)
		}
	}
	return result
}

func placesOf(items []jsonv.Member) map[int][]int {
	places := map[int][]int{}
	for i, item := range items {
		digest := digestOf(item.Value)
		places[digest] = append(places[digest], i)
	}
	return places
}

// KeepWrites returns a server's snapshot with the app's writes, wherever the
// server has not changed what it was sent. written is sent with those writes alone.
func KeepWrites(sent, written, snapshot *jsonv.Value) *jsonv.Value {
	switch {
	case jsonv.Equal(sent, written):
	case jsonv.Equal(sent, snapshot):
		return written.Clone()
	case written.Kind() == jsonv.Object && snapshot.Kind() == jsonv.Object:
		for _, member := range slices.Concat(sent.Members(), written.Members()) {
			key := member.Key
			snapshot.Set(key, KeepWrites(sent.Get(key), written.Get(key), snapshot.Get(key)))
		}
	case written.Kind() == jsonv.Array && snapshot.Kind() == jsonv.Array && sent.Len() == written.Len() && sent.Len() <= snapshot.Len():
		places := placesOf(snapshot.Members())
		for i, member := range sent.Members() {
			at, digest := i, digestOf(member.Value)
			if found := places[digest]; len(found) > 0 && digestOf(snapshot.At(i)) != digest {
				at = found[0]
			} else if len(found) == 0 && digest < 0 {
				continue
			}
			snapshot.Replace(at, KeepWrites(member.Value, written.At(i), snapshot.At(at)))
		}
	}
	return snapshot
}
