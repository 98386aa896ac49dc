// The build swaps this module for bundled.ts in the entries that go through an app's bundler.

/** Where the binary is looked for, in this order. */
export const PATHS: readonly string[] = ['/miniprogram_npm/agui-wasm/agui.wasm.br'];

export const REMEDY: string = 'Run "build npm" in DevTools.';
