package rounded

import (
	"math"
	"strconv"

	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
)

// Restore gives the integers in root that have only been rounded their digits again, from a List's entries.
// One that has moved is known by its value, unless several round to that.
func Restore(root *jsonv.Value, entries []jsonv.Member) {
	if len(entries) == 0 {
		return
	}
	places, byValue := make([]place, len(entries)), map[int]*jsonv.Value{}
	for i := range places {
		exact := places[i].read(entries[i].Value.Members())
		if other, known := byValue[valueOf(exact)]; known && !jsonv.SameText(other, exact) {
			byValue[valueOf(exact)] = nil
		} else {
			byValue[valueOf(exact)] = exact
		}
	}
	jsonv.EachLargeInteger(root, nil, func(number *jsonv.Value, _ []string) {
		if exact := byValue[valueOf(number)]; exact != nil {
			*number = *exact
		}
	})
	for i := len(places) - 1; i >= 0; i-- {
		places[i].undo(root)
	}
	for i := range places {
		places[i].redo()
	}
}

// valueOf is the same for numbers that JavaScript cannot tell apart.
func valueOf(number *jsonv.Value) int { return int(math.Float64bits(number.Float(0))) }

// place is what an entry speaks of. It can be found once the later shifts of arrays have been undone.
type place struct {
	mark  string
	path  []jsonv.Member
	exact *jsonv.Value

	shifted, item *jsonv.Value
	index         int
}

func (p *place) read(entry []jsonv.Member) (exact *jsonv.Value) {
	if len(entry) > 0 {
		p.mark, p.path, p.exact = entry[0].Value.Str(), entry[1:], jsonv.ParseLiteral(entry[0].Value.Text())
	}
	return p.exact
}

func (p *place) undo(root *jsonv.Value) {
	var array *jsonv.Value
	p.item = root
	for _, step := range p.path {
		var err error
		if p.index, err = strconv.Atoi(step.Value.Str()); err != nil || p.item.Kind() != jsonv.Array || uint(p.index) > uint(p.item.Len()) {
			array, p.item = nil, p.item.Get(step.Value.Str())
		} else if array, p.item = p.item, nil; p.index < array.Len() {
			p.item = array.At(p.index)
		}
	}
	switch {
	case array != nil && p.mark == Removed:
		array.Insert(p.index, jsonv.True())
		p.shifted = array
	case array != nil && p.mark == Inserted && p.item != nil:
		array.Remove(p.index)
		p.shifted = array
	}
}

func (p *place) redo() {
	switch {
	case p.shifted != nil && p.mark == Removed:
		p.shifted.Remove(p.index)
	case p.shifted != nil:
		p.shifted.Insert(p.index, p.item)
	case p.exact.Kind() == jsonv.Number && p.item.Kind() == jsonv.Number && valueOf(p.exact) == valueOf(p.item):
		*p.item = *p.exact
	}
}
