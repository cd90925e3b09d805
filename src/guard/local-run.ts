import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';
import { modelOf } from '../apify/model.js';
import type { ActorTarget } from '../core/target.js';
import { prepareRunner, type RunnerOptions } from '../run/runner/index.js';
import { redactor } from '../secrets/redact.js';
import { GuardError } from './errors.js';
import type { RunFunction } from './run.js';

export type LocalOptions = Omit<RunnerOptions, 'timeoutSecs'>;

/** One queue for all tools, since each run is a process. */
const queued = pLimit(Math.max(4, availableParallelism() * 2));

export async function localRun(target: ActorTarget, timeoutSecs: number, options: LocalOptions): Promise<RunFunction> {
  const runner = await prepareRunner(target, { ...options, timeoutSecs });
  const { platform } = modelOf(target.actor);
  return ({ input, signal }) =>
    queued(async () => {
      if (signal.aborted) return { status: 'ABORTED' };
      const { status, statusMessage, rows, obstacle, secrets } = await runner.run(platform.fill(input), { signal });
      // An Actor that was cut off may still succeed, with a part of the answer or none.
      if (obstacle && !signal.aborted)
        throw new GuardError('run', `The local run did not go as it would on Apify: ${obstacle}.`);
      return { status, ...redactor(secrets)({ statusMessage, records: rows }) };
    });
}
