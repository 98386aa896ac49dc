package patch

import (
	"github.com/agui-wasm/agui-wasm/core/internal/fault"
	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
)

// IsPointer reports whether text is an RFC 6901 JSON Pointer.
func IsPointer(text string) bool {
	for i := range len(text) {
		if text[i] == '~' && (i+1 == len(text) || text[i+1]-'0' > 1) {
			return false
		}
	}
	return text == "" || text[0] == '/'
}

// ParsePointer returns the keys of a JSON Pointer.
func ParsePointer(pointer *jsonv.Value) ([]string, *fault.Error) {
	text := pointer.Str()
	if pointer.Kind() != jsonv.String || !IsPointer(text) {
		return nil, fault.Invalid("the path is not a JSON Pointer")
	}
	keys := make([]string, 0, 4)
	key := ""
	for start, i := 1, 1; i <= len(text); i++ {
		switch {
		case i == len(text) || text[i] == '/':
			keys = append(keys, key+text[start:i])
			key, start = "", i+1
		case text[i] == '~':
			escaped := text[i+1] - '0'
			key, start = key+text[start:i]+"~/"[escaped:escaped+1], i+2
		}
	}
	return keys, nil
}

// parseIndex returns the position that key names in an array of that size, its end included, or -1.
func parseIndex(key string, size int) int {
	if key == "-" {
		return size
	}
	if key == "" || len(key) > 1 && key[0] == '0' {
		return -1
	}
	index := 0
	for i := range len(key) {
		digit := key[i] - '0'
		if index = index*10 + int(digit); digit > 9 || index > size {
			return -1
		}
	}
	return index
}

// Resolve returns the value that a JSON Pointer names, or nil.
func Resolve(root, pointer *jsonv.Value) *jsonv.Value {
	keys, err := ParsePointer(pointer)
	if err != nil {
		return nil
	}
	t := transaction{Document: Document{Root: root}}
	at, _ := t.find(keys)
	return at.value
}
