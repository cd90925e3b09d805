// The one entry of the pool's threads. A new task is a line here.
import { parentPort } from 'node:worker_threads';
import { serveTasks } from './system/pool.js';

const dryRun = () => import('./dry-run/host/tasks.js');

if (parentPort) {
  serveTasks(parentPort, {
    checkBatch: async () => (await import('./check-task.js')).checkBatch,
    fixBatch: async () => (await import('./fix/fix-task.js')).fixBatch,
    diffBatch: async () => (await import('./diff/pair-report.js')).diffBatch,
    openActor: async () => (await dryRun()).openActor,
    runActor: async () => (await dryRun()).runActor,
    closeActor: async () => (await dryRun()).closeActor,
  });
}
