/** uni-app copies only what is in `static`. The second is for a project that bundles and also runs "build npm". */
export const PATHS: readonly string[] = ['/static/agui.wasm.br', '/miniprogram_npm/agui-wasm/agui.wasm.br'];

export const REMEDY: string =
  'Copy agui-wasm/agui.wasm.br to /static in the build: in Taro with copy.patterns, in uni-app by way of src/static.';
