// The mini-program entries as an app's bundler gets them, as in Taro and uni-app.
import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { build, type Plugin, transform } from 'esbuild';
import { utf8Licence } from './build-miniprogram.js';

const SOURCE = 'js/src/miniprogram';

const ENTRIES = { index: `${SOURCE}/index.ts`, react: `${SOURCE}/react/index.ts`, vue: `${SOURCE}/vue/index.ts` };

const SWAPS: Record<string, string> = {
  [resolve(`${SOURCE}/packaged/npm.js`)]: `${SOURCE}/packaged/bundled.ts`,
  [resolve('js/src/react/commit-effect.js')]: `${SOURCE}/react/commit-effect.ts`,
  [resolve('js/src/views/interval.js')]: `${SOURCE}/interval.ts`,
};

const swap: Plugin = {
  name: 'swap',
  setup({ onResolve }) {
    onResolve({ filter: /^\./ }, ({ path, resolveDir }) => {
      const other = SWAPS[resolve(resolveDir, path)];
      return other ? { path: resolve(other) } : undefined;
    });
  },
};

/** Each file by its name, in both module formats. They are ES2017, as Taro transpiles no dependency. */
async function bundleForApps(): Promise<{ name: string; esm: string; cjs: string }[]> {
  const { outputFiles } = await build({
    entryPoints: ENTRIES,
    outdir: 'bundled',
    bundle: true,
    // The shared chunk gives all entries one engine.
    splitting: true,
    format: 'esm',
    target: 'es2017',
    external: ['react', 'vue'],
    plugins: [swap],
    write: false,
  });
  return Promise.all(
    outputFiles.map(async ({ path, text }) => {
      // No chunk has a side effect, so a bundler would only warn of an import that takes nothing from one.
      const esm = text.replace(/^import "\.\/chunk-\w+\.js";\n/gm, '');
      const { code } = await transform(esm, { format: 'cjs', platform: 'node', target: 'es2017' });
      const licence = text.includes('@protobufjs/utf8') ? utf8Licence() : '';
      return { name: basename(path), esm: esm + licence, cjs: `'use strict';\n${code}${licence}` };
    }),
  );
}

export async function buildBundled(dist: string): Promise<void> {
  for (const folder of [dist, `${dist}/cjs`]) mkdirSync(`${folder}/miniprogram`, { recursive: true });
  for (const { name, esm, cjs } of await bundleForApps()) {
    writeFileSync(`${dist}/miniprogram/${name}`, esm);
    writeFileSync(`${dist}/cjs/miniprogram/${name}`, cjs);
  }
}
