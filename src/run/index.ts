import { withOwnProbes } from '../../probes/index.js';
import { type CheckOptions, collectReport } from '../check.js';
import type { Report, TargetReport } from '../core/report.js';
import { markerFor, reportEach } from '../engine/pipeline.js';
import { asTargets, type Targets } from '../sources/given.js';
import type { RunExecutorOptions } from './executor.js';

export interface RunOptions extends Omit<CheckOptions, 'code'>, RunExecutorOptions {}

/** Gives each target's report, in their order. Throws the signal's reason once an abort has ended every run. */
export async function* runEach(targets: Targets, options: RunOptions = {}): AsyncIterable<TargetReport> {
  const { config, baseline, signal } = options;
  const executor = (await import('./executor.js')).runExecutor(options);
  const probes = withOwnProbes(options.probes);
  const mark = markerFor(baseline);
  for await (const report of reportEach(asTargets(targets, config), { config, probes, executor })) {
    signal?.throwIfAborted();
    yield mark(report);
  }
}

/** Runs each Actor's own code on this machine. It gives the object that `run --format json` prints. */
export function runActors(targets: Targets, options: RunOptions = {}): Promise<Report> {
  return collectReport(runEach(targets, options), options.baseline !== undefined);
}
