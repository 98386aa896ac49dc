package history

import "github.com/agui-wasm/agui-wasm/core/internal/fault"

// The limits are far above what a model can read or write, and low enough to be reached within 512 MiB of memory.
const (
	// MaxSize is the most bytes that the path of a conversation may hold.
	MaxSize = 128 << 20
	// maxText is the most that may stream into one part.
	maxText = 16 << 20
	// maxItems is the most messages, calls, steps and the like that one run may make.
	maxItems = 20_000
	// overhead is what a part or an item counts toward MaxSize besides its content, so that many small ones reach it too.
	overhead = 256
)

const regenerate = " The agent may be in a loop: regenerate the answer, or remove it with setMessages."

// CheckSize returns a Limit error if adding that many bytes would pass MaxSize.
func (h *History) CheckSize(adding int) *fault.Error {
	if h.Size+adding <= MaxSize {
		return nil
	}
	return fault.New(fault.Limit, "The conversation is larger than 128 MiB. Remove messages with setMessages, or start a new thread.")
}

// CheckRun returns a Limit error if the live step has grown too much. opened is how many things its run has opened.
func (h *History) CheckRun(opened int) *fault.Error {
	switch {
	case h.overlong:
		return fault.New(fault.Limit, "One text, or the arguments of one call, is larger than 16 MiB."+regenerate)
	case opened > maxItems || h.Live != nil && len(h.Live.Items) > maxItems:
		return fault.New(fault.Limit, "One run has made more than 20,000 messages, calls or steps."+regenerate)
	case h.Size > MaxSize:
		return h.CheckSize(0)
	}
	return nil
}
