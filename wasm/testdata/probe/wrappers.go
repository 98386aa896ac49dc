//go:build wasip1

package main

// recover counts the frames between itself and the panic, less wrappers. For that it reads the
// tree of inlined calls, which the post-link step strips.

type catcher struct{ caught *int32 }

func (c catcher) catch() {
	if recover() != nil {
		*c.caught = 1
	}
}

// delegate is small enough to be inlined into its wrappers, which must not make catch look directly deferred.
func (c catcher) delegate() { c.catch() }

type embedding struct {
	_ int
	catcher
}

type catching interface {
	catch()
	delegate()
}

func catchAny[T any](caught *int32, _ T) {
	if recover() != nil {
		*caught = 1
	}
}

//go:noinline
func opaque(c catching) catching { return c }

//go:noinline
func panicUnder(how int32, caught *int32) {
	c := catcher{caught}
	switch how {
	case 0:
		defer opaque(&c).catch()
	case 1:
		method := c.catch
		defer method()
	case 2:
		defer opaque(&embedding{catcher: c}).catch()
	case 3:
		defer catchAny(caught, "")
	case 4:
		defer c.catch()
	case 5:
		defer func() { c.catch() }()
	default:
		defer opaque(&embedding{catcher: c}).delegate()
	}
	panic("on purpose")
}

// recoversThrough returns 1 if the deferred call recovers, and 0 if the panic gets past it.
//
//go:wasmexport recoversThrough
func recoversThrough(how int32) (caught int32) {
	defer func() { _ = recover() }()
	panicUnder(how, &caught)
	return caught
}
