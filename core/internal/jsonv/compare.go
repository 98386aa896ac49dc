package jsonv

// SameText reports whether two values are still held as the same text, which is cheap and implies Equal.
func SameText(a, b *Value) bool {
	return a == b || a != nil && b != nil && a.kind == b.kind && a.text != nil &&
		len(a.text) == len(b.text) && HasPrefix(a.text, b.text)
}

// SameString reports whether the bodies of two strings say the same, whatever their escapes.
func SameString(a, b []byte) bool {
	return len(a) == len(b) && HasPrefix(a, b) || string(Unescape(a, nil)) == string(Unescape(b, nil))
}

// Equal compares by meaning: key order, escapes and the spelling of numbers do not count.
func Equal(a, b *Value) bool {
	if SameText(a, b) {
		return true
	}
	if a.Kind() != b.Kind() || a.Len() != b.Len() {
		return false
	}
	switch a.kind {
	case String:
		return a.Str() == b.Str()
	case Number:
		return a.Float(0) == b.Float(0) && (!isLargeInteger(a.text) || !isLargeInteger(b.text))
	case Array, Object:
		for i, member := range a.Members() {
			other := b.At(i)
			if a.kind == Object {
				other = b.Get(member.Key)
			}
			if !Equal(member.Value, other) {
				return false
			}
		}
		return true
	}
	return false
}

// Size returns about how many bytes v takes as text. Reading a value never makes that larger.
func (v *Value) Size() int {
	if v == nil {
		return 0
	}
	if v.kind == String {
		return len(v.text) + len(`""`)
	}
	if v.text != nil {
		return len(v.text)
	}
	size := 1 // a member pays for the comma or bracket after it
	for _, member := range v.members {
		if member.Value != nil {
			size += v.Overhead(member.Key) + member.Value.Size()
		}
	}
	return size
}

// Overhead returns how many bytes a member with that key takes in v, besides its value.
func (v *Value) Overhead(key string) int {
	if v.kind == Object {
		return len(key) + len(`"":,`)
	}
	return len(",")
}

// Within reports whether v nests at most depth containers.
func (v *Value) Within(depth int) bool {
	switch {
	case v.Kind() < Array:
		return true
	case depth <= 0:
		return false
	case v.text != nil:
		if v.height > 0 {
			return int(v.height) <= depth
		}
		if len(v.text) <= 2*depth {
			return true
		}
		c := checker{text: v.text}
		return c.value(0, depth, nil, false) >= 0
	}
	for _, member := range v.members {
		if !member.Value.Within(depth - 1) {
			return false
		}
	}
	return true
}

// Copy is Clone for a value that is to be kept: it does not hold on to the text that v was read from.
func (v *Value) Copy() *Value {
	switch {
	case v == nil:
		return nil
	case v.kind == String:
		return Raw(String, append([]byte{}, v.text...))
	}
	return Raw(v.kind, v.Encode())
}

// Clone returns a value that can be changed without changing v.
func (v *Value) Clone() *Value {
	switch {
	case v == nil:
		return nil
	case v.kind >= Array && v.text == nil:
		return Raw(v.kind, v.Encode())
	}
	clone := Raw(v.kind, v.text)
	clone.height = v.height
	return clone
}
