package jsonv

import (
	"math/bits"
	"unsafe"
)

// Loops over single bytes are several times slower in Go's WebAssembly output
// than natively, so the scans here test eight bytes at a time.
const (
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
)

func word(b []byte, i int) uint64 {
	b = b[i : i+8 : i+8]
	return uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 |
		uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
}

// below marks the bytes of w that are less than limit. Only the lowest mark is exact.
func below(w uint64, limit uint64) uint64 { return (w - lowBits*limit) &^ w & highBits }

// specials marks the bytes of w that a JSON string must escape. Flipping one bit puts the quote just above the controls.
func specials(w uint64) uint64 {
	return ((w ^ lowBits*2 - lowBits*0x21) | (w ^ lowBits*'\\' - lowBits)) &^ w & highBits
}

// nonDigits marks the bytes of w that are not digits. Only the lowest mark is exact.
func nonDigits(w uint64) uint64 { return ((w - lowBits*'0') | (w + lowBits*(0x7F-'9')) | w) & highBits }

// HasPrefix is bytes.HasPrefix, a word at a time.
func HasPrefix(b, prefix []byte) bool {
	if len(b) < len(prefix) {
		return false
	}
	last := len(prefix) - 8
	if last < 0 {
		for i, c := range prefix {
			if b[i] != c {
				return false
			}
		}
		return true
	}
	for i := 0; i < last; i += 8 {
		if word(b, i) != word(prefix, i) {
			return false
		}
	}
	return word(b, last) == word(prefix, last)
}

// IndexControl returns the position of the first byte below 0x20 from i on, or len(b).
func IndexControl(b []byte, i int) int {
	for ; i+8 <= len(b); i += 8 {
		if marks := below(word(b, i), ' '); marks != 0 {
			return i + firstMark(marks)
		}
	}
	for i < len(b) && b[i] >= ' ' {
		i++
	}
	return i
}

// indexSpecial returns the position of the first byte from i on that a JSON string must escape, or len(b).
func indexSpecial(b []byte, i int) int {
	for ; i+8 <= len(b); i += 8 {
		if marks := specials(word(b, i)); marks != 0 {
			return i + firstMark(marks)
		}
	}
	for i < len(b) && b[i] >= ' ' && b[i] != '"' && b[i] != '\\' {
		i++
	}
	return i
}

func firstMark(marks uint64) int { return bits.TrailingZeros64(marks) >> 3 }

func stringOf(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

func bytesOf(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

// offset returns where part starts within whole's memory, or -1.
func offset(part, whole []byte) int {
	distance := uintptr(unsafe.Pointer(unsafe.SliceData(part))) - uintptr(unsafe.Pointer(unsafe.SliceData(whole)))
	if len(part) == 0 || distance >= uintptr(len(whole)) {
		return -1
	}
	return int(distance)
}

// OffsetIn returns where a scalar's Text starts in the text that it was parsed from, or -1.
func (v *Value) OffsetIn(source []byte) int { return offset(v.Text(), source) }
