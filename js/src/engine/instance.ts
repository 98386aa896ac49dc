import { messageOf } from '../errors.js';
import type { Platform } from '../platform.js';
import type { Call } from './abi.js';
import { wasiImports } from './wasi.js';

// These mirror core/engine.go and wasm/main.go.
const ABI_VERSION = 2;
const RESIDENT_SIZE = 64 * 1024;
const SEED_SIZE = 32;

interface Exports {
  memory: { buffer: ArrayBuffer };
  _initialize(): void;
  agui_version?(): number;
  agui_input(size: number): number;
  agui_call(agent: number, channel: number, size: number, now: number): number;
}

export async function instantiate(platform: Platform): Promise<Call> {
  let printed = '';
  const imports = wasiImports({
    view: () => new DataView(wasm.memory.buffer),
    seed: await platform.random(SEED_SIZE),
    print(bytes) {
      printed += platform.decode(bytes);
    },
  });
  const wasm = (await platform.instantiate(imports)) as unknown as Exports;
  const { memory, agui_call: call } = wasm;
  const explain = (trap: unknown): Error => new Error(`${messageOf(trap)}\n${printed.slice(0, 4000)}`.trim());
  try {
    if (wasm.agui_version) wasm._initialize();
  } catch (trap) {
    throw explain(trap);
  }
  const version = wasm.agui_version?.();
  if (version !== ABI_VERSION) {
    throw new Error(
      `The binary has ABI version ${version ?? 'none'}, and this agui-wasm needs ${ABI_VERSION}. ` +
        'Use the agui.wasm of the installed package, and clear any cached copy.',
    );
  }
  const resident = wasm.agui_input(0);
  let buffer: ArrayBuffer;
  let bytes: Uint8Array;
  let words: Uint32Array;
  let room: Uint8Array;
  // Growing the memory replaces its buffer.
  const refresh = (): void => {
    if (buffer === memory.buffer) return;
    buffer = memory.buffer;
    bytes = new Uint8Array(buffer);
    words = new Uint32Array(buffer);
    room = bytes.subarray(resident, resident + RESIDENT_SIZE);
  };
  const text = (word: number): string =>
    words[word + 1] ? platform.decode(new Uint8Array(buffer, words[word], words[word + 1])) : '';
  const encode = (given: string): Uint8Array => {
    const most = given.length * 3;
    const into = most <= RESIDENT_SIZE ? room : new Uint8Array(most);
    return into.subarray(0, platform.encodeInto(given, into));
  };
  refresh();

  return (agent, channel, given) => {
    try {
      const input = typeof given === 'string' ? encode(given) : given;
      let address = resident;
      if (input.length > RESIDENT_SIZE) {
        address = wasm.agui_input(input.length) >>> 0;
        refresh();
      }
      bytes.set(input, address);
      const header = call(agent, channel, input.length, Date.now()) >>> 2;
      refresh();
      return { kind: words[header], data: text(header + 1), body: text(header + 3) };
    } catch (trap) {
      throw explain(trap);
    }
  };
}
