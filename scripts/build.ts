// Turns js/src and build/agui.wasm into the folders that the package ships.
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { buildBundled } from './build-bundled.js';
import { buildMiniprogram } from './build-miniprogram.js';
import { buildTypes } from './build-types.js';
import { buildWeb } from './build-web.js';

await buildMiniprogram();

// webpack 4 ignores `exports`, and looks for a folder.
for (const entry of ['servers', 'storage', 'testing', 'vue2']) {
  mkdirSync(entry, { recursive: true });
  writeFileSync(
    `${entry}/package.json`,
    JSON.stringify({ main: `../dist/cjs/${entry}.js`, types: `../dist/cjs/types/${entry}/index.d.ts` }),
  );
}

// Last, as the Makefile takes dist/ for the whole build.
const staging = mkdtempSync('build/staging-');
try {
  await buildWeb(`${staging}/dist`);
  await buildBundled(`${staging}/dist`);
  buildTypes(`${staging}/dist`);
  // Swapped in whole, so that a running dev server never sees half a build.
  if (existsSync('dist')) renameSync('dist', `${staging}/previous`);
  renameSync(`${staging}/dist`, 'dist');
} finally {
  rmSync(staging, { recursive: true });
}
