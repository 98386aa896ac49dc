import { defineConfig } from 'vitest/config';
import base from '../../vitest.config.js';

const WASM_PAGES_PER_MIB = 16;

// V8 enforces both caps, so a limit that comes too late shows as a trap or a dead worker.
export default defineConfig({
  resolve: base.resolve,
  test: {
    include: ['e2e/limits/*.test.ts'],
    execArgv: [`--wasm-max-mem-pages=${512 * WASM_PAGES_PER_MIB}`, '--max-old-space-size=2048', '--expose-gc'],
    fileParallelism: false,
    testTimeout: 300_000,
  },
});
