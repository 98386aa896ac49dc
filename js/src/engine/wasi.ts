import type { WasmImports } from '../platform.js';

const OK = 0;

export interface WasiHost {
  view(): DataView;
  /** The runtime's seed. It asks once, as it starts. */
  seed: Uint8Array;
  /** Gets what the runtime prints before it dies. */
  print(bytes: Uint8Array): void;
}

/** The few system calls that Go's runtime makes. The core itself makes none. */
export function wasiImports({ view, seed, print }: WasiHost): WasmImports {
  const put = (address: number, value: number): number => {
    view().setUint32(address, value, true);
    return OK;
  };
  const none = (count: number, size: number): number => put(count, 0) + put(size, 0);
  let nanoseconds = 0;
  return {
    wasi_snapshot_preview1: {
      args_sizes_get: none,
      environ_sizes_get: none,
      args_get: () => OK,
      environ_get: () => OK,
      sched_yield: () => OK,
      poll_oneoff: (_subscriptions, _events, _count, ready) => put(ready, 0),
      // The 64-bit precision comes as two halves. The time must move, or the collector would spin.
      clock_time_get(_clock, _low, _high, result) {
        nanoseconds = Math.max(nanoseconds + 1000, Date.now() * 1e6);
        return put(result, nanoseconds % 2 ** 32) + put(result + 4, nanoseconds / 2 ** 32);
      },
      random_get(address, length) {
        new Uint8Array(view().buffer).set(seed.subarray(0, length), address);
        return OK;
      },
      fd_write(_descriptor, vector, _count, written) {
        const length = view().getUint32(vector + 4, true);
        print(new Uint8Array(view().buffer, view().getUint32(vector, true), length));
        return put(written, length);
      },
      proc_exit(code) {
        throw new Error(`exit code ${code}`);
      },
    },
  };
}
