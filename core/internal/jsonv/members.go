package jsonv

// A removal from an array, or from an object with more members than this, leaves a hole. Many then cost no more each than one.
const narrow = 16

// wide is what a container with holes, or a large object, needs besides its members.
type wide struct {
	// index has the place of each key of an object, also of a hole.
	index map[string]int
	// gap is where an array's holes are, all side by side. It follows the edits.
	gap int
}

// Members returns the entries of a container. Callers must not change the slice.
func (v *Value) Members() []Member {
	if v.Kind() < Array {
		return nil
	}
	if v.text != nil {
		v.expand()
	} else if v.holes > 0 {
		v.closeHoles()
	}
	return v.members
}

func (v *Value) closeHoles() {
	kept := v.members[:0]
	for _, member := range v.members {
		if member.Value != nil {
			kept = append(kept, member)
		}
	}
	clear(v.members[len(kept):])
	v.members, v.holes, v.wide = kept, 0, nil
}

func (v *Value) addHole() {
	if v.holes++; int(v.holes) > len(v.members)/2 {
		v.closeHoles()
	}
}

// Len returns the number of members.
func (v *Value) Len() int {
	if v.Kind() < Array {
		return 0
	}
	if v.text != nil {
		v.expand()
	}
	return len(v.members) - int(v.holes)
}

func (v *Value) member(i int) *Member {
	if v.holes == 0 || v.kind == Object {
		return &v.Members()[i]
	}
	if i >= v.wide.gap {
		i += int(v.holes)
	}
	return &v.members[i]
}

// At returns member i.
func (v *Value) At(i int) *Value { return v.member(i).Value }

// Replace changes the value of member i.
func (v *Value) Replace(i int, value *Value) { v.member(i).Value = value }

// Get returns an object's member.
func (v *Value) Get(key string) *Value {
	if i := v.place(key); i >= 0 {
		return v.members[i].Value
	}
	return nil
}

// GetStr returns the contents of an object's string member.
func (v *Value) GetStr(key string) string { return v.Get(key).Str() }

// place returns where an object has a key, or -1.
func (v *Value) place(key string) int {
	if v.Kind() != Object {
		return -1
	}
	if v.text != nil {
		v.expand()
	}
	members := v.members
	if len(members) > narrow {
		return v.lookUp(key)
	}
	for i := range members {
		if SameKey(members[i].Key, key) {
			return i
		}
	}
	return -1
}

// SameKey is ==, which in WebAssembly takes two calls that a loop over a short key does not.
func SameKey(a, b string) bool {
	if len(a) != len(b) {
		return false
	}
	for i := range len(a) {
		if a[i] != b[i] {
			return false
		}
	}
	return true
}

func (v *Value) lookUp(key string) int {
	if v.wide == nil {
		v.wide = &wide{index: make(map[string]int, len(v.members))}
		for i := range v.members {
			v.wide.index[v.members[i].Key] = i
		}
	}
	if i, ok := v.wide.index[key]; ok {
		return i
	}
	return -1
}

// Set replaces or adds an object's member, or removes it if value is nil. It returns v.
func (v *Value) Set(key string, value *Value) *Value {
	switch i := v.place(key); {
	case value == nil:
		v.takeAt(i)
	case i < 0:
		if v.wide != nil {
			v.wide.index[key] = len(v.members)
		}
		v.members = append(v.members, Member{key, value})
	default:
		if v.members[i].Value == nil {
			v.holes--
		}
		v.members[i].Value = value
	}
	return v
}

// SetStr is Set for a string, where "" removes the member.
func (v *Value) SetStr(key, s string) *Value {
	if s == "" {
		return v.Set(key, nil)
	}
	return v.Set(key, NewString(s))
}

// Take removes an object's member and returns it.
func (v *Value) Take(key string) *Value { return v.takeAt(v.place(key)) }

func (v *Value) takeAt(i int) *Value {
	if i < 0 {
		return nil
	}
	value := v.members[i].Value
	if len(v.members) <= narrow {
		v.closeUp(i)
	} else if value != nil {
		v.members[i].Value = nil
		v.addHole()
	}
	return value
}

func (v *Value) closeUp(i int) {
	if i == 0 {
		v.members = v.members[1:]
		return
	}
	v.members = append(v.members[:i], v.members[i+1:]...)
}

// Rename gives an object's member a key that the object does not have.
func (v *Value) Rename(from, to string) {
	v.Members() // no hole may have that key either
	v.members[v.place(from)].Key, v.wide = to, nil
}

// Merge sets each member of the object from in v. It returns v.
func (v *Value) Merge(from *Value) *Value {
	for _, member := range from.Members() {
		v.Set(member.Key, member.Value)
	}
	return v
}

// Push appends to an array.
func (v *Value) Push(value *Value) { v.Insert(v.Len(), value) }

// Insert puts an item in an array at position i.
func (v *Value) Insert(i int, value *Value) {
	size := v.Len()
	if i == size {
		v.members = append(v.members, Member{Value: value})
		return
	}
	if v.holes == 0 {
		room := size/4 + 1
		v.members, v.holes, v.wide = append(v.members, make([]Member, room)...), int32(room), &wide{gap: size}
	}
	v.moveGap(i)
	v.members[i].Value = value
	v.holes, v.wide.gap = v.holes-1, i+1
}

// Remove deletes an array's item i.
func (v *Value) Remove(i int) {
	if last := v.Len() - 1; i == last && (v.holes == 0 || v.wide.gap <= i) { // the gap stays, for a list that changes at both ends
		v.member(i).Value = nil
		v.members = v.members[:len(v.members)-1]
		return
	}
	if v.holes == 0 {
		v.wide = &wide{gap: i}
	}
	v.moveGap(i)
	v.members[i+int(v.holes)].Value = nil
	v.addHole()
}

func (v *Value) moveGap(to int) {
	members, from, holes := v.members, v.wide.gap, int(v.holes)
	if to < from {
		copy(members[to+holes:], members[to:from])
		clear(members[to:min(from, to+holes)])
	} else if to > from {
		copy(members[from:], members[from+holes:to+holes])
		clear(members[max(to, from+holes) : to+holes])
	}
	v.wide.gap = to
}
