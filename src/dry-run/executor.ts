import type { Executor } from '../engine/executor.js';

export const dryRunExecutor = (_isWanted: boolean): Executor => ({
  depth: 'dry-run',
  atOnce: 1,
  open: () => undefined,
});
