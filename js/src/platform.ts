import type * as Common from './driver/index.js';
import type { Persistence } from './threads/persistence.js';
import type { Endpoint } from './types/endpoint.js';
import type { Transport } from './types/transport.js';

export type WasmImports = Record<string, Record<string, (...args: number[]) => unknown>>;

export interface Aborter {
  signal: AbortSignal;
  abort(): void;
}

export type Driver = typeof Common & { transport(endpoint: Endpoint): Transport };

/** All that differs between the web and mini-programs. Each entry point chooses one. */
export interface Platform {
  /** Writes well-formed UTF-8, for which there is room, and returns its size. */
  encodeInto(text: string, bytes: Uint8Array): number;
  /** Must keep a leading U+FEFF, which is text here. */
  decode(bytes: Uint8Array): string;
  /** Resolves with the exports of a new instance. A rejection's message says what to do. */
  instantiate(imports: WasmImports): Promise<Record<string, unknown>>;
  /** Secure random bytes. */
  random(length: number): Uint8Array | Promise<Uint8Array>;
  driver(): Promise<Driver>;
  /** Holds a timer's end back while the app is denied the network, so that no attempt is spent on that. */
  whenOnline?(act: () => void): void;
  createAborter(): Aborter;
  /** For a thread that needs its id before the engine has loaded. */
  uuid(): string;
  /** The code that stores threads, which an app without a storage does not download. */
  persistence(): Promise<typeof Persistence>;
  /** Calls the listener when the app may be about to be closed. Returns the function that ends it. */
  onHide(listener: () => void): () => void;
  /** Whether the code that runs now is handling what a person has entered. */
  isTyping?(): boolean;
  /** Whether components are only rendered to text here, and so never unmounted. */
  isServer?(): boolean;
}
