package jsonv

import (
	"slices"

	"github.com/buger/jsonparser"
)

// slab hands out the members of the containers in one text, so that they take few allocations.
type slab struct {
	values  []Value
	members []Member
	block   int
}

const (
	// typical is how many members most events have at most.
	typical = 5
	// One member keeps its whole block in memory.
	largestBlock = 120
)

func (s *slab) nextBlock() int {
	s.block = min(2*s.block, largestBlock)
	return s.block
}

// add returns a new member of container, to be filled in. A repeated key replaces the earlier one. expected is a guess at how many there will be.
func (s *slab) add(container *Value, key string, expected int) *Value {
	if s.block == 0 {
		first := new(struct {
			members [typical]Member
			values  [typical]Value
		})
		s.values, s.members, s.block = first.values[:], first.members[:], typical
	}
	if len(s.values) == 0 {
		s.values = make([]Value, s.nextBlock())
	}
	if container.members == nil {
		if len(s.members) < expected {
			s.members = make([]Member, max(expected, s.block))
		}
		container.members, s.members = s.members[:0:expected], s.members[expected:]
	}
	member := &s.values[0]
	s.values = s.values[1:]
	mayRepeat := container.kind == Object && len(container.members) >= narrow
	for i := 0; container.kind == Object && !mayRepeat && i < len(container.members); i++ {
		mayRepeat = SameKey(container.members[i].Key, key)
	}
	if mayRepeat {
		container.Set(key, member)
	} else {
		container.members = append(container.members, Member{key, member})
	}
	return member
}

// expand splits one level of a container. jsonparser cannot fail here, as the text has been checked.
func (v *Value) expand() {
	text := v.text
	v.text = nil
	var spare slab
	add := func(key string, item []byte, kind jsonparser.ValueType) {
		member := spare.add(v, key, typical)
		member.kind, member.text = kinds[kind], slices.Clip(item)
	}
	if v.kind == Array {
		_, _ = jsonparser.ArrayEach(text, func(item []byte, kind jsonparser.ValueType, _ int, _ error) { add("", item, kind) })
		return
	}
	_ = jsonparser.ObjectEach(text, func(key, item []byte, kind jsonparser.ValueType, _ int) error {
		name := stringOf(key)
		if offset(key, text) < 0 {
			name = string(key) // an escaped key is decoded into a buffer that jsonparser reuses
		}
		add(name, item, kind)
		return nil
	})
}
