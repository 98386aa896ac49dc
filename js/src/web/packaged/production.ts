import { compileAt } from '../compile.js';

// Taro's build replaces both. The first tells it from a page, which has no `process`.
declare const ENABLE_INNER_HTML: unknown;
declare const process: { env: { TARO_PLATFORM?: string } };

/**
 * Bundlers recognise this very `new URL`, and emit the file as an asset. Taro's build for a mini-program must not see it:
 * webpack would add code that reads `document` on load, and the app would die before it is told what to import.
 */
export const packagedUrl = (): string =>
  typeof ENABLE_INNER_HTML !== 'undefined' && process.env.TARO_PLATFORM === 'mini'
    ? ''
    : new URL('./agui.wasm', import.meta.url).href;

export const compilePackaged = (cache?: RequestCache): Promise<WebAssembly.Module> => compileAt(packagedUrl(), cache);
