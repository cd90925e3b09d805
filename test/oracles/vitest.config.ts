import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  root: fileURLToPath(new URL('../..', import.meta.url)),
  test: {
    include: ['test/oracles/*.test.ts'],
    setupFiles: 'test/support/loopback-only.ts',
    maxWorkers: 2,
    testTimeout: 600_000,
  },
});
