package core_test

import (
	"bytes"
	"cmp"
	"math/rand/v2"
	"os"
	"strconv"
	"testing"

	"github.com/agui-wasm/agui-wasm/core"
	"github.com/agui-wasm/agui-wasm/internal/fixture"
	"github.com/agui-wasm/agui-wasm/internal/host"
	"github.com/agui-wasm/agui-wasm/internal/scenario"
	"github.com/stretchr/testify/require"
)

// choices returns the same input for generate on every run.
func choices(seed uint64) []byte {
	random := rand.New(rand.NewPCG(seed, 1))
	input := make([]byte, 20+random.IntN(300))
	for i := range input {
		input[i] = byte(random.Uint32())
	}
	return input
}

func requireSound(t *testing.T, check func(script) error, lines script) {
	if check(lines) != nil {
		shortest := shrink(check, lines)
		t.Fatalf("%v\n\nThis script shows it. Save it in testdata/scripts, and end it with its right result:\n%s", check(shortest), shortest)
	}
}

func addSeeds(f *testing.F) {
	seeds, err := strconv.ParseUint(cmp.Or(os.Getenv("SCRIPT_SEEDS"), "400"), 10, 32)
	require.NoError(f, err)
	for seed := range seeds {
		f.Add(choices(seed))
	}
}

func FuzzConversation(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, choices []byte) {
		requireSound(t, checkScript, generate(choices))
		requireSameWhenTuned(t, func(p *player) { p.play(generate(choices)) })
	})
}

func scenarios(f *testing.F) (all []scenario.Scenario) {
	for _, text := range fixture.Files(f, "testdata/scenarios/*.json") {
		s, err := scenario.Parse(text)
		require.NoError(f, err)
		all = append(all, s)
	}
	return all
}

// busy gives the agent a history, a call that waits for approval, one that runs, and a response that streams.
func (p *player) busy() *player {
	return p.play(script{
		new(generator).configure(),
		`{"do":"send","input":"hi","messageId":"u"}`,
		`{"type":"RUN_STARTED","threadId":"thread","runId":"r"}`,
		`{"type":"TOOL_CALL_CHUNK","toolCallId":"c","toolCallName":"approve","delta":"{}"}`,
		`{"type":"TOOL_CALL_CHUNK","toolCallId":"c1","toolCallName":"run","delta":"{}"}`,
		`{"type":"TEXT_MESSAGE_CHUNK","messageId":"a","delta":"so far"}`,
	})
}

func FuzzResponse(f *testing.F) {
	for _, s := range scenarios(f) {
		for _, response := range s.Responses {
			f.Add(response.Bytes(), uint8(len(response.Events)))
		}
	}
	f.Fuzz(func(t *testing.T, body []byte, chunkSize uint8) {
		uncut, cut := newPlayer(whole).busy(), newPlayer(int(chunkSize)+1).busy()
		uncut.feed(body)
		cut.feed(body)
		require.NoError(t, checkCuts(uncut.settle(), cut.settle()))
		require.NoError(t, checkRoundTrip(uncut))
		requireSameWhenTuned(t, func(p *player) { p.busy().feed(body) })
	})
}

// FuzzCommand takes commands as lines of any bytes.
func FuzzCommand(f *testing.F) {
	for _, s := range scenarios(f) {
		var lines script
		for _, step := range s.Steps {
			lines = append(lines, encode(step.Command))
		}
		f.Add([]byte(lines.String()))
	}
	for id := range 3 {
		for _, name := range []string{"head", "end", "continue", "timer", "done"} {
			f.Add([]byte(encode(host.Command{"do": name, "id": id, "status": 503, "retryAfter": "1", "result": []int{1}})))
		}
	}
	f.Add([]byte(new(generator).configure() + "\n" + `{"do":"stop"}`))
	f.Fuzz(func(t *testing.T, commands []byte) {
		p := newPlayer(whole).busy()
		for command := range bytes.Lines(commands) {
			before := encode(p.State())
			if !p.rawCommand(command) {
				require.NoError(t, p.err)
				require.Equal(t, before, encode(p.State()), "a refused command changes nothing")
			}
		}
		require.NoError(t, p.settle().err)
		requireSameWhenTuned(t, func(p *player) {
			p.busy()
			for command := range bytes.Lines(commands) {
				p.rawCommand(command)
			}
		})
	})
}

func FuzzImportThread(f *testing.F) {
	for _, s := range scenarios(f) {
		session := host.NewSession(new(core.Engine), 1)
		_, err := s.Play(session, scenario.Whole)
		require.NoError(f, err)
		saved, err := session.Export()
		require.NoError(f, err)
		for edits := range 4 {
			f.Add(string(saved), choices(uint64(len(saved)))[:3*edits])
		}
	}
	for seed := range uint64(20) {
		f.Add(string(newPlayer(whole).play(generate(choices(seed))).export()), choices(seed)[:3])
	}
	f.Add("\uFEFF"+`{"version":1,"threadId":"t","messages":[{"role":"user","content":"hi"}],"interrupts":[{"id":"i"}]}`, []byte{})
	f.Fuzz(func(t *testing.T, saved string, edits []byte) {
		saved = damage(saved, edits)
		require.NoError(t, checkImport(saved), saved)
		requireSameWhenTuned(t, func(p *player) {
			p.busy().call(core.Import, bytes.ToValidUTF8([]byte(saved), nil))
			p.drain()
		})
	})
}
