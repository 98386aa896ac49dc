// Runs the Go compiler and linker.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const CORE = 'github.com/agui-wasm/agui-wasm/core';
const JSONPARSER = 'github.com/buger/jsonparser';

// Inlining makes code larger, so it is off where it gains little.
const COLD_PACKAGES = ['clock', 'history', 'journal', 'link', 'rounded', 'saved', 'schema', 'thread', 'tools'];

const NO_FMT = `package fmt

import "errors"

func Errorf(format string, _ ...interface{}) error { return errors.New(format) }
`;

// The post-link step relies on layouts that are private to this release. Any other Go downloads it.
// Each setting has a value, as Go would take an empty one from the user's own configuration.
const SETTINGS = {
  GOTOOLCHAIN: 'go1.26.8',
  GOOS: 'wasip1',
  GOARCH: 'wasm',
  GOWASM: 'satconv,signext',
  GOEXPERIMENT: 'nogreenteagc',
  GOFIPS140: 'off',
  GOFLAGS: '-mod=readonly',
  GOWORK: 'off',
  CGO_ENABLED: '0',
};

function go(...args: string[]): string {
  const env = { ...process.env, ...SETTINGS };
  return execFileSync('go', args, { env, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] }).trim();
}

/** Returns the sources of jsonparser with another `fmt`, which one of them at least has to import. */
export function swapFmt(sources: readonly string[]): string[] {
  const swapped = sources.map((source) => source.replace('\t"fmt"', `\t"${JSONPARSER}/fmt"`));
  if (swapped.join() === sources.join() || swapped.some((source) => source.includes('"fmt"')))
    throw new Error('jsonparser no longer imports fmt as wasm/link.ts expects.');
  return swapped;
}

/**
 * jsonparser imports fmt for functions that the core never calls, and importing it links the start-up
 * of os, time and syscall. This builds against a copy with that one import swapped, and returns its go.mod.
 */
function withoutFmt(folder: string): string {
  go('mod', 'download', JSONPARSER);
  const [source, ...files] = go('list', '-f', '{{.Dir}}{{range .GoFiles}}\n{{.}}{{end}}', JSONPARSER).split('\n');
  const copy = join(folder, 'jsonparser');
  rmSync(copy, { recursive: true, force: true });
  mkdirSync(join(copy, 'fmt'), { recursive: true });
  writeFileSync(join(copy, 'fmt/fmt.go'), NO_FMT);
  const names = [...files, 'go.mod'];
  const sources = swapFmt(names.map((name) => readFileSync(join(source, name), 'utf8')));
  for (const [index, name] of names.entries()) writeFileSync(join(copy, name), sources[index]);
  const modfile = join(folder, 'wasm.mod');
  writeFileSync(modfile, `${readFileSync('go.mod', 'utf8')}\nreplace ${JSONPARSER} => ./${folder}/jsonparser\n`);
  writeFileSync(join(folder, 'wasm.sum'), readFileSync('go.sum'));
  return modfile;
}

/** `folder` is for work files, and relative to the repository, as its path ends up in the binary. */
export function link(program: string, folder: string): Uint8Array {
  const output = join(folder, 'linked.wasm');
  go(
    'build',
    `-modfile=${withoutFmt(folder)}`,
    '-buildmode=c-shared',
    '-trimpath',
    '-buildvcs=false',
    ...COLD_PACKAGES.map((name) => `-gcflags=${CORE}/internal/${name}=-l`),
    '-ldflags=-w -buildid=',
    `-o=${output}`,
    program,
  );
  return readFileSync(output);
}
