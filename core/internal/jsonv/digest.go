package jsonv

import "math"

// Digest returns a number from 1 to 2³⁰ that Equal values share, whatever their key order or escapes.
func Digest(v *Value) int { return int(digest(v)>>2) + 1 }

func digest(v *Value) uint32 {
	sum := uint32(v.Kind())
	switch kind := v.Kind(); {
	case kind == String:
		return mix(sum, Unescape(v.text, nil))
	case kind == Number && !isLargeInteger(v.text):
		bits := math.Float64bits(v.Float(0))
		if bits == 1<<63 { // -0
			bits = 0
		}
		return scramble(scramble(sum+uint32(bits)) + uint32(bits>>32))
	case kind >= Array:
		for _, member := range v.Members() {
			if kind == Array {
				sum = scramble(sum)
			}
			sum += mix(digest(member.Value), bytesOf(member.Key))
		}
		return scramble(sum)
	}
	return mix(sum, v.Text())
}

// mix is FNV-1a. Saved threads hold digests, so neither it nor scramble may change.
func mix(seed uint32, text []byte) uint32 {
	sum := seed ^ 2166136261
	for _, c := range text {
		sum = (sum ^ uint32(c)) * 16777619
	}
	return scramble(sum)
}

// scramble lets each bit change all the others.
func scramble(x uint32) uint32 {
	x = (x ^ x>>16) * 0x85ebca6b
	x = (x ^ x>>13) * 0xc2b2ae35
	return x ^ x>>16
}
