import { fileURLToPath } from 'node:url';

// Run by the root's vitest, from the root.
export default {
  test: {
    dir: fileURLToPath(new URL('.', import.meta.url)),
    globalSetup: fileURLToPath(new URL('support/setup.ts', import.meta.url)),
    testTimeout: 60_000,
    expect: { poll: { timeout: 30_000 } },
  },
};
