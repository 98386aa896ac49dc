import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { build, type Plugin, transform } from 'esbuild';

const ENTRIES = {
  index: 'js/src/index.ts',
  react: 'js/src/react/index.ts',
  vue: 'js/src/vue/index.ts',
  vue2: 'js/src/vue2/index.ts',
};

/** The builds differ in how they find the binary. Each is named after its module in js/src/web/packaged. */
type Variant = 'portable' | 'production' | 'commonjs';

const choose = (variant: Variant): Plugin => ({
  name: 'variant',
  setup({ onResolve }) {
    onResolve({ filter: /packaged\/portable\.js$/ }, () => ({ path: resolve(`js/src/web/packaged/${variant}.ts`) }));
    if (variant === 'commonjs')
      onResolve({ filter: /lazy-driver\.js$/ }, () => ({ path: resolve('js/src/web/packaged/static-driver.ts') }));
    onResolve({ filter: /^\.\/base64\.js$/ }, () => ({
      path: variant === 'commonjs' ? '../base64.js' : './base64.js',
      external: true,
    }));
  },
});

// esbuild splits only ES modules, so CommonJS is converted afterwards. ES2017 with import() is what webpack 4 parses.
async function toCommonJS(code: string): Promise<string> {
  const supported = { 'dynamic-import': true };
  return (await transform(code, { format: 'cjs', platform: 'node', target: 'es2017', supported })).code;
}

async function buildVariant(variant: Variant, folder: string): Promise<void> {
  const suffix = variant === 'production' ? '.production' : '';
  const { outputFiles } = await build({
    entryPoints: ENTRIES,
    entryNames: `[name]${suffix}`,
    outdir: folder,
    bundle: true,
    // The shared chunk gives all entries one engine.
    splitting: true,
    format: 'esm',
    target: 'es2020',
    external: ['react', 'vue'],
    plugins: [choose(variant)],
    write: false,
  });
  mkdirSync(folder, { recursive: true });
  for (const { path, text } of outputFiles) {
    // No chunk has a side effect, so a bundler would only warn of an import that takes nothing from one.
    const body = text.replace(/^["']use client["'];\n/, '').replace(/^import "\.\/chunk-\w+\.js";\n/gm, '');
    const directive = basename(path).startsWith('react.') ? "'use client';\n" : '';
    writeFileSync(path, directive + (variant === 'commonjs' ? `'use strict';\n${await toCommonJS(body)}` : body));
  }
}

/** For an entry that needs no binary, and would cut the other entries' shared chunk in two. */
async function buildApart(entry: string, dist: string, licence = ''): Promise<void> {
  const { outputFiles } = await build({
    entryPoints: [`js/src/${entry}/index.ts`],
    bundle: true,
    format: 'esm',
    // Mini-programs import these too, and Taro transpiles no dependency.
    target: 'es2017',
    write: false,
  });
  const { text } = outputFiles[0];
  writeFileSync(`${dist}/${entry}.js`, text + licence);
  writeFileSync(`${dist}/cjs/${entry}.js`, `'use strict';\n${await toCommonJS(text)}${licence}`);
}

export async function buildWeb(dist: string): Promise<void> {
  await buildVariant('portable', dist);
  await buildVariant('production', dist);
  await buildVariant('commonjs', `${dist}/cjs`);
  await buildApart('storage', dist, `/*! Includes idb:\n${readFileSync('node_modules/idb/LICENSE', 'utf8')}*/\n`);
  await buildApart('servers', dist);
  await buildApart('testing', dist);
  writeFileSync(`${dist}/cjs/package.json`, JSON.stringify({ type: 'commonjs', sideEffects: false }));
  const binary = readFileSync('build/agui.wasm');
  writeFileSync(`${dist}/agui.wasm`, binary);
  writeFileSync(`${dist}/base64.js`, `export const base64 = '${binary.toString('base64')}';\n`);
}
