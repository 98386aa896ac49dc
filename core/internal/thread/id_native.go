//go:build !wasm

package thread

import "github.com/google/uuid"

func newID() string { return uuid.NewString() }
