import { messageOf } from '../errors.js';
import type { WasmImports } from '../platform.js';
import { PATHS, REMEDY } from './packaged/npm.js';

interface Instance {
  exports: Record<string, unknown>;
}

declare const WXWebAssembly: {
  instantiate(path: string, imports: WasmImports): Promise<Instance | { instance: Instance }>;
};

let paths = PATHS;

/** Says where the binary is, from the project's root. It counts for the next load, so call it in `app.js`. */
export function configureWasm(source: string): void {
  if (typeof source !== 'string' || !/\.wasm(\.br)?$/.test(source) || source.includes('://')) {
    throw new TypeError(
      'In a mini-program, configureWasm takes the path of a .wasm.br or .wasm file in the code package, ' +
        'such as "/chat/miniprogram_npm/agui-wasm/agui.wasm.br". WeChat loads no URL and no bytes.',
    );
  }
  paths = [source];
}

export async function instantiateBinary(imports: WasmImports): Promise<Record<string, unknown>> {
  if (typeof WXWebAssembly === 'undefined') {
    throw new Error('There is no WXWebAssembly here. Update WeChat, or choose a newer base library in DevTools.');
  }
  const failures: string[] = [];
  for (const path of paths) {
    try {
      const loaded = await WXWebAssembly.instantiate(path, imports);
      return ('instance' in loaded ? loaded.instance : loaded).exports;
    } catch (cause) {
      failures.push(`${path}: ${messageOf(cause)}`);
    }
  }
  throw new Error(
    `WeChat could not load ${failures.join(', nor ')}. ${REMEDY} If the file is elsewhere, ` +
      "as in a subpackage, give configureWasm its path from the project's root.",
  );
}
