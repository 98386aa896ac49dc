import { beforeAll, describe, expect, it } from 'vitest';
import { link, swapFmt } from '../../wasm/link.js';
import { postlink } from '../../wasm/postlink.js';
import { wasiImports } from '../src/engine/wasi.js';

it.each([
  ['nowhere', ['import "bytes"']],
  ['in another form as well', ['import (\n\t"fmt"\n)', 'import "fmt"']],
])('the build fails if jsonparser imports fmt %s', (_name, sources) => {
  expect(() => swapFmt(sources)).toThrow(/no longer imports fmt/);
});

describe('a Go program after the post-link step', () => {
  let probe;
  beforeAll(async () => {
    const binary = postlink(link('./wasm/testdata/probe', 'build/probe'), { debug: false });
    const view = () => new DataView(probe.memory.buffer);
    const imports = wasiImports({ view, seed: new Uint8Array(32).fill(1), print() {} });
    probe = (await WebAssembly.instantiate(binary, imports)).instance.exports;
    probe._initialize();
  }, 300_000);

  it.each([
    ['a nil pointer', 0],
    ['an index out of range', 1],
    ['a call of panic', 2],
  ])('recovers from %s, with a stack that names the function', (_name, how) => {
    expect(probe.recovers(how)).toBe(1);
  });

  it.each([
    ['a method that is inlined into the wrapper for its pointer', 0, 1],
    ['a method value', 1, 1],
    ['a promoted method behind an interface', 2, 1],
    ['a generic function', 3, 1],
    ['a deferred call with arguments', 4, 1],
    ['a helper of the deferred function, which Go forbids', 5, 0],
    ['a helper behind a wrapper, which Go forbids', 6, 0],
  ])('recovers as Go does through %s', (_name, how, recovered) => {
    expect(probe.recoversThrough(how)).toBe(recovered);
  });

  it('keeps what only a deep stack points to', () => {
    expect(probe.keepsStacks(2000)).toBe((2000 * 2001) / 2);
  });

  it('resumes goroutines inside nested loops', () => {
    expect(probe.resumesInLoops(30)).toBe((2 * 29 * 30 * 31) / 6);
  });
});
