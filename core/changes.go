package core

import "github.com/agui-wasm/agui-wasm/core/internal/change"

// Operation says what a change in a List does. docs/architecture.md gives the operands.
type Operation = change.Operation

// The operations.
const (
	OpSet    = change.OpSet
	OpAppend = change.OpAppend
	OpSplice = change.OpSplice
	OpDelete = change.OpDelete
	OpJoin   = change.OpJoin
	OpCopy   = change.OpCopy
)

// CommonKey returns the key that a negative step of a change's path stands for.
func CommonKey(step int) string { return change.CommonKeys[-1-step] }
