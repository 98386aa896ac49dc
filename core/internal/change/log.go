// Package change records how the state changes, so that a host can keep a copy
// without ever being sent the whole.
//
// A change is the JSON array [operation, shared, step..., operand]. Its path is
// the first `shared` steps of the previous change in the same reply, then its own.
package change

import (
	"slices"

	"github.com/agui-wasm/agui-wasm/core/internal/jsonv"
)

// Operation says what a change does to the member that its path ends at.
type Operation int

// The operations. The host's applier has the same numbers.
const (
	OpSet    Operation = iota // operand: the new value
	OpAppend                  // operand: text to add to a string, or null for that of the change before
	OpSplice                  // operand: [count to remove, items to insert...]
	OpDelete                  // operand: null
	OpJoin                    // operand: null; the member becomes the text of its parent's text parts
	OpCopy                    // operand: the path from the root to the new value
)

// Step is an object's key or, if Index is not negative, an array's index.
type Step struct {
	Key   string
	Index int
}

// Key returns a step into an object.
func Key(key string) Step { return Step{key, -1} }

// Index returns a step into an array.
func Index(i int) Step { return Step{Index: i} }

// CommonKeys are written as -1, -2 and so on, which a host reads faster than text.
var CommonKeys = [...]string{"messages", "parts", "content", "text", "rawArgs", "args", "status", "agentState"}

func codeOf(key string) byte {
	for i := range CommonKeys {
		if jsonv.SameKey(CommonKeys[i], key) {
			return byte(i + 1)
		}
	}
	return 0
}

// Path leads from the root of the state to a member.
type Path []Step

// Log collects the entries of one reply.
type Log struct {
	w        jsonv.Writer
	previous Path
	run      textRun
	removal  removal
}

// removal is the latest splice that only removes, whose count lies between from and the end of its change.
type removal struct{ count, from, end int }

// textRun gathers consecutive appends to the same strings.
type textRun struct {
	owner any
	paths []Path
	text  []byte
	// repeatable: these appends were the last changes that the host got.
	repeatable bool
}

// Begin starts a reply in buffer, which is borrowed until Finish.
func (l *Log) Begin(buffer []byte) {
	l.w.Bytes, l.removal = append(buffer[:0], '['), removal{}
	l.previous = l.previous[:0]
}

// Finish ends the reply, which is a JSON list or empty. If repeat is set, it is
// plain text instead: the operand of the appends that ended the last changes, which the
// host applies again. They start at the last change that shares no path. Behind
// effects, such text is a string that ends the list.
func (l *Log) Finish() (reply []byte, repeat bool) {
	onlyText := len(l.w.Bytes) == 1
	switch {
	case onlyText && len(l.run.text) == 0:
		reply = l.w.Bytes[:0]
	case onlyText && l.run.repeatable:
		reply, repeat = append(l.w.Bytes[:0], jsonv.Unescape(l.run.text, l.w.Bytes)...), true
		l.run.text = l.run.text[:0]
	case len(l.run.text) > 0 && l.run.repeatable:
		reply = l.w.Escaped(l.run.text).Close(']').Bytes
		l.run.text = l.run.text[:0]
	default:
		l.run.repeatable = l.run.repeatable || len(l.run.text) > 0
		l.previous = l.previous[:0]
		l.flushText()
		reply = l.w.Close(']').Bytes
	}
	l.w.Bytes = nil
	return reply, repeat
}

// Entry returns the writer for an entry that is not a change.
func (l *Log) Entry() *jsonv.Writer { return &l.w }

// Start writes a change up to its operand. The caller writes that, then closes the array.
func (l *Log) Start(operation Operation, path Path) *jsonv.Writer {
	if l.run.owner != nil {
		l.endRun()
	}
	return l.start(operation, path)
}

func (l *Log) start(operation Operation, path Path) *jsonv.Writer {
	shared := 0
	for most := min(len(path), len(l.previous)) - 1; shared < most && path[shared].Index == l.previous[shared].Index && jsonv.SameKey(path[shared].Key, l.previous[shared].Key); {
		shared++
	}
	l.previous = append(l.previous[:shared], path[shared:]...)
	l.w.Open('[').Int(int(operation)).Int(shared)
	return l.steps(l.previous[shared:])
}

func (l *Log) steps(path Path) *jsonv.Writer {
	for _, step := range path {
		if step.Index >= 0 {
			l.w.Int(step.Index)
		} else if code := codeOf(step.Key); code > 0 {
			l.w.Open('-').Close('0' + code)
		} else {
			l.w.Str(step.Key)
		}
	}
	return &l.w
}

// Set records a new value, or the removal of an object's member if value is nil.
func (l *Log) Set(path Path, value *jsonv.Value) {
	operation := OpSet
	if value == nil {
		operation = OpDelete
	}
	l.Start(operation, path).Value(value).Close(']')
}

// Copy records that a member takes the value of another, which it does not follow afterwards.
func (l *Log) Copy(path, from Path) {
	l.Start(OpCopy, path).Open('[')
	l.steps(from).Close(']').Close(']')
	l.previous = l.previous[:0] // the host writes in place along a shared path
}

// Join records that a message's content is the text of its parts.
func (l *Log) Join(path Path) { l.Start(OpJoin, path).Literal("null").Close(']') }

// SetRoot records a new value for a field of the state.
func (l *Log) SetRoot(key string, value *jsonv.Value) { l.Set(Path{Key(key)}, value) }

// SetRootStr is SetRoot for a string.
func (l *Log) SetRootStr(key, s string) { l.Start(OpSet, Path{Key(key)}).Str(s).Close(']') }

// Append records escaped text added to a string.
func (l *Log) Append(path Path, escaped []byte) {
	l.Start(OpAppend, path).Escaped(escaped).Close(']')
}

// Splice records the removal of items from the index that path ends at, and the insertion of others.
func (l *Log) Splice(path Path, remove int, insert ...*jsonv.Value) {
	if len(insert) == 0 {
		l.remove(path, remove)
		return
	}
	w := l.Start(OpSplice, path).Open('[').Int(remove)
	for _, item := range insert {
		w.Value(item)
	}
	w.Close(']').Close(']')
}

// remove joins removals in a row from one index, as the host moves the rest of the list for each.
func (l *Log) remove(path Path, count int) {
	if last := l.removal; last.end == len(l.w.Bytes) && l.run.owner == nil && slices.Equal(path, l.previous) {
		l.w.Bytes, count = l.w.Bytes[:last.from], count+last.count
	} else {
		l.removal.from = len(l.Start(OpSplice, path).Open('[').Bytes)
	}
	l.removal.count, l.removal.end = count, len(l.w.Int(count).Close(']').Close(']').Bytes)
}

// StartText records text added to each of the strings at paths, on behalf of owner.
func (l *Log) StartText(owner any, escaped []byte, paths ...Path) {
	l.endRun()
	l.run.owner, l.run.paths = owner, paths
	l.ContinueText(owner, escaped)
}

// ContinueText adds to what StartText began, and reports false if another change has come between.
func (l *Log) ContinueText(owner any, escaped []byte) bool {
	if l.run.owner != owner {
		return false
	}
	l.run.text = append(l.run.text, escaped...)
	return true
}

func (l *Log) flushText() {
	if len(l.run.text) == 0 {
		return
	}
	l.start(OpAppend, l.run.paths[0]).Escaped(l.run.text).Close(']')
	for _, path := range l.run.paths[1:] {
		l.start(OpAppend, path).Literal("null").Close(']')
	}
	l.run.text = l.run.text[:0]
}

func (l *Log) endRun() {
	l.flushText()
	l.run = textRun{}
}

// Mark returns a point that Rollback can return to.
func (l *Log) Mark() int {
	l.endRun()
	l.removal = removal{}
	return len(l.w.Bytes)
}

// Rollback forgets the changes made since mark.
func (l *Log) Rollback(mark int) {
	l.w.Bytes = l.w.Bytes[:mark]
	l.previous = l.previous[:0]
}
