import { messageOf } from '../errors.js';
import type { WasmImports } from '../platform.js';
import { compileAt, compileBytes } from './compile.js';
import { compilePackaged } from './packaged/portable.js';

/** The binary's URL (in Node also its file path), its bytes, or the compiled module. */
export type WasmSource = string | URL | ArrayBuffer | ArrayBufferView | WebAssembly.Module;

const EMPTY_MODULE = [0, 97, 115, 109, 1, 0, 0, 0];

let configured: WasmSource | undefined;
/** Kept so that a restart after a trap neither downloads nor compiles. */
let compiled: Promise<WebAssembly.Module> | undefined;
let cache: RequestCache | undefined;

// Unlike instanceof, this also knows values of another realm, such as an iframe or jsdom.
const classOf = (value: unknown): string => Object.prototype.toString.call(value).slice(8, -1);
const isAddress = (source: unknown): source is string | URL => /^(String|URL)$/.test(classOf(source));
const isBytes = (source: unknown): source is BufferSource =>
  ArrayBuffer.isView(source) || classOf(source) === 'ArrayBuffer';
const isModule = (source: unknown): boolean => classOf(source) === 'WebAssembly.Module';

/** Says where the binary is. It counts for the next load, so call it before the first agent starts. */
export function configureWasm(source: WasmSource): void {
  if (!source || !(isAddress(source) || isBytes(source) || isModule(source))) {
    const given = source === '' ? 'an empty string' : classOf(source);
    throw new TypeError(`configureWasm takes a URL, a path, bytes or a WebAssembly.Module, not ${given}.`);
  }
  configured = source;
  compiled = undefined;
}

/** After a failed load, makes the next one start afresh, past the HTTP cache. */
export function forgetBinary(): void {
  compiled = undefined;
  cache = 'reload';
}

export function compileBinary(): Promise<WebAssembly.Module> {
  compiled ??= compile(configured);
  return compiled;
}

export async function instantiateBinary(imports: WasmImports): Promise<Record<string, unknown>> {
  const module = await compileBinary();
  try {
    return (await WebAssembly.instantiate(module, imports)).exports;
  } catch (cause) {
    const remedy =
      cause instanceof RangeError
        ? 'Free some memory and try again.'
        : 'Use the agui.wasm of the installed version of agui-wasm, and clear any cached copy.';
    throw new Error(`Could not start the binary: ${messageOf(cause)}. ${remedy}`);
  }
}

async function compile(source: WasmSource | undefined): Promise<WebAssembly.Module> {
  if (isModule(source)) return source as WebAssembly.Module;
  // Each browser words a refusal in its own way, but this module can fail for no other reason.
  try {
    new WebAssembly.Module(new Uint8Array(EMPTY_MODULE));
  } catch (cause) {
    throw new Error(
      `WebAssembly is blocked or missing here. Add 'wasm-unsafe-eval' to script-src in the Content-Security-Policy. (${messageOf(cause)})`,
    );
  }
  if (!source) return compilePackaged(cache);
  return isBytes(source) ? compileBytes(source, 'the given bytes') : compileAt(String(source), cache);
}
