import { mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { brotliCompress, constants } from 'node:zlib';
import { build } from 'esbuild';

const FOLDER = 'miniprogram';

/** An entry as one file of ES2017 CommonJS. */
async function bundle(entry: string): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [`js/src/${entry}/index.ts`],
    bundle: true,
    format: 'cjs',
    // Only so that the exports are listed in a form that Node can import by name, as in an app's tests.
    platform: 'node',
    target: 'es2017',
    minify: true,
    write: false,
  });
  return outputFiles[0].text;
}

/** The comment that goes with the one library in the mini-program entries. */
export const utf8Licence = (): string =>
  `/*! Includes @protobufjs/utf8:\n${readFileSync('node_modules/@protobufjs/utf8/LICENSE', 'utf8')}*/\n`;

export async function bundleMiniprogram(): Promise<string> {
  return (await bundle('miniprogram')) + utf8Licence();
}

/** Compressing takes most of the build's time, so it is done once for each binary. */
async function compressedBinary(): Promise<Buffer> {
  const [plain, compressed] = ['build/agui.wasm', 'build/agui.wasm.br'];
  const changed = (path: string): number => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (changed(compressed) < changed(plain)) {
    const params = { [constants.BROTLI_PARAM_QUALITY]: 11 };
    writeFileSync(compressed, await promisify(brotliCompress)(readFileSync(plain), { params }));
  }
  return readFileSync(compressed);
}

/** Writes the folder that "build npm" copies whole to miniprogram_npm/agui-wasm. */
export async function buildMiniprogram(): Promise<void> {
  const [main, servers, binary] = await Promise.all([bundleMiniprogram(), bundle('servers'), compressedBinary()]);
  const files = {
    'index.js': main,
    // WeChat ignores `exports`, and looks for these files on require('agui-wasm/miniprogram') and the like.
    'miniprogram.js': "module.exports = require('./index.js');\n",
    'servers.js': servers,
    'package.json': '{ "type": "commonjs", "types": "../dist/cjs/types/miniprogram/index.d.ts" }\n',
    'agui.wasm.br': binary,
  };
  rmSync(FOLDER, { recursive: true, force: true });
  mkdirSync(FOLDER);
  for (const [name, content] of Object.entries(files)) writeFileSync(`${FOLDER}/${name}`, content);
}
