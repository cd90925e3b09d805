import { setMaxListeners } from 'node:events';
import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';
import { rowSchemaOf } from '../core/row-schema.js';
import type { Examination } from '../core/rule.js';
import { codeSender, codeTarget } from '../engine/code-sender.js';
import type { Executor, Sender } from '../engine/executor.js';
import { Undetermined } from '../system/errors.js';
import { refuseUnsafe } from './runner/environment.js';
import { openRunner, type RunnerOptions } from './runner/index.js';

export const DEFAULT_MAX_RUNS = 24;

export interface RunExecutorOptions extends RunnerOptions {
  /** The most runs for one Actor. */
  maxRuns?: number;
  /** How many runs go at once. By default, one for each processor. */
  concurrency?: number;
  signal?: AbortSignal;
  onProgress?(done: number, total: number): void;
  /** Is told what a report has no place for, such as where a recording went. */
  onNotice?(line: string): void;
}

/** Runs Actors as processes on this machine, all through one queue. */
export function runExecutor(options: RunExecutorOptions): Executor {
  refuseUnsafe(options.env ?? {});
  const { concurrency = availableParallelism(), maxRuns = DEFAULT_MAX_RUNS, network = 'off', onNotice } = options;
  const limit = pLimit(concurrency);
  const stopping = new AbortController();
  const signal = AbortSignal.any([stopping.signal, ...(options.signal ? [options.signal] : [])]);
  setMaxListeners(0, signal);
  let [done, total] = [0, 0];

  function queue<T>(work: () => Promise<T>): Promise<T> {
    total++;
    return limit(() => {
      signal.throwIfAborted();
      return work();
    }).finally(() => options.onProgress?.(++done, total));
  }

  async function open(examination: Examination): Promise<Sender> {
    if (examination.target.kind === 'tool') throw new Undetermined({ code: 'not-an-actor' });
    const target = codeTarget(examination);
    const rowSchema = rowSchemaOf(target);
    const runner = await openRunner(target, options);
    const hasNetwork = network !== 'off';
    return codeSender(examination, runner, {
      depth: 'run',
      maxCalls: maxRuns,
      hasNetwork,
      rowSchema,
      signal,
      onNotice,
      queue,
    });
  }

  return {
    depth: 'run',
    // One Actor's rounds leave processors idle, which the next ones fill.
    atOnce: concurrency + 2,
    open: (examination) => (examination.target.kind === 'unreadable' ? undefined : open(examination)),
    stop: () => stopping.abort(),
  };
}
