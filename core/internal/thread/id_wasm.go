package thread

import "math/rand/v2"

// newID returns a version 4 UUID. The runtime's ChaCha8 generator, which the
// host seeds securely, stands in for google/uuid, which would add 180 KB.
func newID() string {
	id := []byte("xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx")
	var bits uint64
	for i, c := range id {
		if i%16 == 0 {
			bits = rand.Uint64()
		}
		switch c {
		case 'x':
			id[i] = "0123456789abcdef"[bits&15]
		case 'y':
			id[i] = "89ab"[bits&3]
		}
		bits >>= 4
	}
	return string(id)
}
