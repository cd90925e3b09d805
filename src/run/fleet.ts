import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';
import type { TargetReport } from '../core/report.js';
import type { Examination } from '../core/rule.js';
import { judge } from '../engine/judge.js';
import { type ProbeOptions, probeActor, type Schedule } from './probe-actor.js';
import { whyNotRunnable } from './runner/obstacle.js';

export interface FleetOptions extends ProbeOptions {
  /** How many runs go at once. By default, one for each processor. */
  concurrency?: number;
  onProgress?(done: number, total: number): void;
}

/** Runs the probes of many Actors through one queue. Throws the signal's reason once an abort has ended every run. */
export async function* runFleet(examinations: Examination[], options: FleetOptions): AsyncIterable<TargetReport> {
  const limit = pLimit(options.concurrency ?? availableParallelism());
  const count = { done: 0, total: 0 };
  const schedule: Schedule = (work) => {
    count.total++;
    return limit(work).finally(() => options.onProgress?.(++count.done, count.total));
  };
  const leaving = new AbortController();
  const signal = AbortSignal.any([leaving.signal, ...(options.signal ? [options.signal] : [])]);

  const reports = examinations.map(async (examination) => {
    const secrets = await probeActor(examination, schedule, { ...options, signal }).catch((error) => {
      examination.undetermined = whyNotRunnable(error);
      return [];
    });
    return judge(examination, secrets);
  });
  const settled = Promise.allSettled(reports);
  try {
    for (const pending of reports) {
      const report = await pending;
      signal.throwIfAborted();
      yield report;
    }
  } finally {
    leaving.abort();
    await settled;
  }
}
