// This program times turns through the native engine and through the binary under wazero.
//
// It reads jobs as JSON from its standard input and prints one line of JSON for each turn.
// bench/sections/go.ts makes the jobs and checks the results.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"io"
	"log"
	"os"
	"time"

	"github.com/agui-wasm/agui-wasm/core"
	"github.com/agui-wasm/agui-wasm/internal/sandbox"
)

var (
	binaryPath = flag.String("wasm", "../dist/agui.wasm", "the binary")
	minRounds  = flag.Int("min", 12, "the least number of turns for each job and engine, of which the first few may grow the memory")
	maxRounds  = flag.Int("max", 24, "the most")
	budget     = flag.Duration("budget", time.Second, "the time for each job")
)

func main() {
	flag.Parse()
	if err := run(json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)); err != nil {
		log.Fatal(err)
	}
}

func run(jobs *json.Decoder, results *json.Encoder) error {
	instance, err := startBinary()
	if err != nil {
		return err
	}
	players := []*player{{name: "native", engine: new(core.Engine)}, {name: "wazero", engine: instance}}
	for {
		var next job
		if err := jobs.Decode(&next); errors.Is(err, io.EOF) {
			return instance.Close()
		} else if err != nil {
			return err
		}
		if err := takeTurns(players, next, results); err != nil {
			return err
		}
	}
}

func startBinary() (*sandbox.Instance, error) {
	wasm, err := os.ReadFile(*binaryPath)
	if err != nil {
		return nil, err
	}
	binary, err := sandbox.Compile(wasm)
	if err != nil {
		return nil, err
	}
	return binary.Start()
}

func takeTurns(players []*player, work job, results *json.Encoder) error {
	start := time.Now()
	for round := 0; round < *maxRounds && (round < *minRounds || time.Since(start) < *budget); round++ {
		for _, p := range players {
			played, err := p.play(work)
			if err == nil {
				err = results.Encode(played)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}
