import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['e2e/getting-started/*.test.ts'],
    globalSetup: ['e2e/bundlers/support/pack.ts'],
    // The page's agent has one port.
    fileParallelism: false,
    testTimeout: 300_000,
    expect: { poll: { timeout: 30_000 } },
  },
});
