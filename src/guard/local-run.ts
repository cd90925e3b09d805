import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';
import { modelOf } from '../apify/model.js';
import type { ActorTarget } from '../core/target.js';
import { doubtInWords } from '../doubts/index.js';
import { doubtForCaller, openRunner, type RunnerOptions } from '../run/runner/index.js';
import { GuardError } from './errors.js';
import type { ActorRunner } from './run.js';

export type LocalOptions = Omit<RunnerOptions, 'timeoutSecs' | 'exact'>;

/** One queue for all tools, since each run is a process. */
const queued = pLimit(Math.max(4, availableParallelism() * 2));

export async function localRunner(target: ActorTarget, options: RunnerOptions): Promise<ActorRunner> {
  const runner = await openRunner(target, { ...options, exact: true });
  const { platform } = modelOf(target.actor);
  return {
    secrets: runner.secrets,
    run: ({ input, signal }) =>
      queued(async () => {
        if (signal.aborted) return { status: 'ABORTED' };
        const facts = await runner.run(platform.fill(input), { signal });
        // An Actor that was cut off may still succeed, with a part of the answer or none.
        const doubt = doubtForCaller(facts);
        if (doubt && !signal.aborted)
          throw new GuardError('run', `The local run did not go as it would on Apify: ${doubtInWords(doubt)}.`);
        return { status: facts.status, statusMessage: facts.statusMessage, records: facts.rows };
      }),
  };
}
