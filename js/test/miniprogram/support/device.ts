// A stand-in for WeChat's logic thread, less its component framework. It is not a phone.
import { randomBytes } from 'node:crypto';
import { brotliDecompressSync } from 'node:zlib';
import type { Fault } from './faults.js';
import { createSandbox, type ReadFile, type Sandbox } from './sandbox.js';
import { createNetwork, type Network } from './wx-request.js';

export interface DeviceOptions {
  read: ReadFile;
  faults?: readonly Fault[];
  /** More members of `wx`. */
  wx?: Record<string, unknown>;
  /** More globals, such as `Behavior`. */
  globals?: Record<string, unknown>;
}

export interface Device extends Sandbox {
  network: Network;
  /** The paths that `WXWebAssembly` was asked for. */
  loads: string[];
  /** The listeners of `wx.onAppHide`. */
  onAppHide: Set<() => void>;
  /** Hides the app, and ends its requests at once and not after five seconds. */
  leave(): void;
  comeBack(): void;
}

const compiled = new WeakMap<Buffer, Promise<WebAssembly.Module>>();

export function createDevice({ read, faults = [], wx, globals }: DeviceOptions): Device {
  const network = createNetwork(faults);
  const loads: string[] = [];
  const onAppHide = new Set<() => void>();
  const onAppShow = new Set<() => void>();

  const instantiate = async (path: string, imports: WebAssembly.Imports): Promise<unknown> => {
    loads.push(path);
    const file = typeof path === 'string' && /\.wasm(\.br)?$/.test(path) ? read(path) : undefined;
    if (!Buffer.isBuffer(file)) throw new Error(`invalid wasm file path ${path}`);
    const compiling =
      compiled.get(file) ??
      WebAssembly.compile(new Uint8Array(path.endsWith('.br') ? brotliDecompressSync(file) : file));
    compiled.set(file, compiling);
    const module = await compiling;
    const instance = await WebAssembly.instantiate(module, imports);
    return faults.includes('wrappedInstance') ? { instance, module } : instance;
  };
  const getRandomValues = (options: { length: number; success(result: object): void }): void => {
    setImmediate(() => options.success({ randomValues: new Uint8Array(randomBytes(options.length)).buffer }));
  };

  const sandbox = createSandbox(read, {
    wx: {
      request: network.request,
      getRandomValues,
      onAppHide: (listener: () => void) => onAppHide.add(listener),
      offAppHide: (listener: () => void) => onAppHide.delete(listener),
      onAppShow: (listener: () => void) => onAppShow.add(listener),
      ...wx,
    },
    WXWebAssembly: { instantiate },
    ...globals,
  });
  const leave = (): void => {
    for (const listener of onAppHide) listener();
    network.isDenied = true;
    network.interrupt();
  };
  const comeBack = (): void => {
    network.isDenied = false;
    for (const listener of onAppShow) listener();
  };
  return { ...sandbox, network, loads, onAppHide, leave, comeBack };
}
