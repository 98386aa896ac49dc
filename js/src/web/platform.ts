import { Engine } from '../engine/engine.js';
import { uuid } from '../ids.js';
import type { Platform } from '../platform.js';
import { compileBinary, forgetBinary, instantiateBinary } from './binary.js';
import { loadDriver } from './packaged/lazy-driver.js';

class WebEngine extends Engine {
  // A binary of another version compiles well, and is found out only once it runs.
  override load(): Promise<void> {
    return super.load().catch((cause: unknown) => {
      forgetBinary();
      throw cause;
    });
  }
}

const HIDE_EVENTS = ['visibilitychange', 'pagehide'];

// The core ends no text inside a character. Node 20 has a faster decoder for streams.
const AS_STREAM = { stream: true };

let encoder: TextEncoder | undefined;
let decoder: TextDecoder | undefined;

declare const WXWebAssembly: unknown;

/** Loading and opening a thread both begin here, so this is where a wrong import shows. */
function checkHost(): void {
  if (typeof WXWebAssembly !== 'undefined')
    throw new Error('In a mini-program, import agui-wasm/miniprogram, or its /react or /vue.');
}

function random(length: number): Uint8Array {
  checkHost();
  return crypto.getRandomValues(new Uint8Array(length));
}

/** The code that first paint does not need. */
export const chunks: Pick<Platform, 'driver' | 'persistence'> = {
  driver: loadDriver,
  persistence: async () => (await import('../threads/persistence.js')).Persistence,
};

/** The engine of browsers, Node and whatever else has the web's globals. */
export const engine: Engine = new WebEngine({
  encodeInto(text, bytes) {
    encoder ??= new TextEncoder();
    return encoder.encodeInto(text, bytes).written;
  },
  decode(bytes) {
    decoder ??= new TextDecoder('utf-8', { ignoreBOM: true });
    return decoder.decode(bytes, AS_STREAM);
  },
  instantiate: instantiateBinary,
  random,
  async driver() {
    checkHost();
    const [driver] = await Promise.all([chunks.driver(), compileBinary()]);
    return driver;
  },
  createAborter: () => new AbortController(),
  uuid: () => uuid(() => random(1)[0] & 15),
  persistence: () => chunks.persistence(),
  onHide(listener) {
    // `visibilitychange` bubbles up to the window.
    for (const name of HIDE_EVENTS) globalThis.addEventListener?.(name, listener);
    return () => {
      for (const name of HIDE_EVENTS) globalThis.removeEventListener?.(name, listener);
    };
  },
  isTyping: () => /^(input|change)$/.test(globalThis.event?.type ?? ''),
  isServer: () => typeof window === 'undefined',
});
