package core_test

import (
	"cmp"
	"flag"
	"sync"
	"testing"

	"github.com/agui-wasm/agui-wasm/core"
	"github.com/agui-wasm/agui-wasm/internal/fixture"
	"github.com/agui-wasm/agui-wasm/internal/host"
	"github.com/agui-wasm/agui-wasm/internal/sandbox"
	"github.com/stretchr/testify/require"
)

// One instance plays the whole corpus, so that its collector and its stacks get their share of work.
var tuned struct {
	sync.Once
	instance *sandbox.Instance
	err      error
}

// requireSameWhenTuned plays an input of the corpus on the shipped binary too, whose jumps and tables have been rewritten.
// It does nothing while new inputs are being looked for, as that would take ten times as long.
func requireSameWhenTuned(t *testing.T, play func(*player)) {
	if flag.Lookup("test.fuzz").Value.String() != "" {
		return
	}
	tuned.Do(func() {
		var binary *sandbox.Binary
		if binary, tuned.err = sandbox.Compile(fixture.Wasm(t)); tuned.err == nil {
			tuned.instance, tuned.err = binary.Start()
		}
	})
	require.NoError(t, tuned.err)
	defer tuned.instance.Call(1, core.Dispose, nil, 0)
	on := func(engine host.Engine) *player {
		p := newPlayerOn(engine, whole)
		play(p)
		return p.settle()
	}
	native, shipped := on(new(core.Engine)), on(tuned.instance)
	require.NoError(t, cmp.Or(native.err, shipped.err))
	require.NoError(t, checkAlike("the binary changes", native, shipped))
}
