//go:build wasip1

// Command wasm is the core as a WebAssembly reactor. Its exports only move bytes.
package main

import (
	"runtime"
	"unsafe"

	"github.com/agui-wasm/agui-wasm/core"
)

// Most chunks and commands fit in the buffer that is always there.
const residentSize = 64 << 10

// writeBarrier is enabled while a collection is under way. The runtime keeps this name linkable.
//
//go:linkname writeBarrier runtime.writeBarrier
var writeBarrier struct {
	enabled bool
	_       [3]byte
	_       uint64
}

// These are runtime/debug's functions of those names. Importing that package would link fmt, os and time.

//go:linkname setGCPercent runtime/debug.setGCPercent
func setGCPercent(percent int32) int32

//go:linkname setMemoryLimit runtime/debug.setMemoryLimit
func setMemoryLimit(bytes int64) int64

// A small heap is collected half as often as by default, and a large one before it has doubled.
func init() {
	setGCPercent(200)
	setMemoryLimit(256 << 20)
}

var (
	engine   core.Engine
	resident [residentSize]byte
	// large holds one input that does not fit, until the call that reads it.
	large []byte
	// reply keeps the bytes that header points at from being collected.
	reply  core.Reply
	header [5]uint32
)

func address(b []byte) uint32 { return uint32(uintptr(unsafe.Pointer(unsafe.SliceData(b)))) }

//go:wasmexport agui_version
func version() int32 { return core.Version }

// input returns where to write the next call's input. Up to 64 KiB, the address never changes.
//
//go:wasmexport agui_input
func input(size uint32) uint32 {
	if size <= residentSize {
		return address(resident[:])
	}
	large = make([]byte, size)
	return address(large)
}

// call returns the address of five words: the reply's kind, and the address and size of its data and of its body.
//
//go:wasmexport agui_call
func call(agent, channel int32, size uint32, now float64) unsafe.Pointer {
	// With one thread and no preemption, the collector runs only when it is let. Otherwise
	// a cycle that has begun stays open while tokens stream, and slows every pointer write.
	if writeBarrier.enabled {
		runtime.Gosched()
	}
	data := large
	if large = nil; size <= residentSize {
		data = resident[:size]
	}
	engine.KeepsInput = size > residentSize
	reply = engine.Call(int(agent), int(channel), data, now)
	header = [...]uint32{
		uint32(reply.Kind), address(reply.Data), uint32(len(reply.Data)), address(reply.Body), uint32(len(reply.Body)),
	}
	return unsafe.Pointer(&header)
}

func main() {}
