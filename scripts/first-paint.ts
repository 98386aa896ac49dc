import { relative } from 'node:path';
import { type BuildResult, buildSync } from 'esbuild';

/** The most that may be downloaded, in bytes after brotli 11. */
export const BUDGET = { useAgent: 12_000, react: 16_000, driver: 6000, binary: 530_000 };

const bundle = (source: string): BuildResult<{ metafile: true; write: false }> =>
  buildSync({
    stdin: { contents: source, resolveDir: '.' },
    bundle: true,
    // What `import()` asks for comes later, if at all.
    splitting: true,
    outdir: 'first-paint',
    metafile: true,
    minify: true,
    format: 'esm',
    conditions: ['production'],
    external: ['react', 'vue'],
    write: false,
  });

/** What the web downloads beside the binary. */
export function driverCode(): Uint8Array {
  const { outputFiles } = bundle("export { useAgent } from 'agui-wasm/react';");
  return Buffer.concat(outputFiles.filter(({ path }) => /driver-[^/]*$/.test(path)).map((file) => file.contents));
}

/** What a production bundle of the module `source` holds before first paint, without the framework. */
export function firstPaintCode(source: string): Uint8Array {
  const { outputFiles, metafile } = bundle(source);
  const loaded = new Set(['first-paint/stdin.js']);
  for (const path of loaded) {
    for (const { kind, external, path: chunk } of metafile.outputs[path].imports)
      if (kind === 'import-statement' && !external) loaded.add(chunk);
  }
  return Buffer.concat(outputFiles.filter(({ path }) => loaded.has(relative('.', path))).map((file) => file.contents));
}
