import type { Probe } from '../core/probe.js';
import type { TargetReport } from '../core/report.js';
import type { Config } from '../core/settings.js';
import type { Target } from '../core/target.js';
import { type Baseline, baselineMarker } from './baseline.js';
import { conclude } from './conclude.js';
import { openAndExecute } from './execute.js';
import type { Executor } from './executor.js';
import { plan } from './plan.js';

export interface PipelineOptions {
  probes: readonly Probe[];
  config?: Config;
  baseline?: Baseline;
  executor: Executor;
}

/** Plan, execute, conclude. Gives the reports in the targets' order, and holds only a few targets at a time. */
export async function* reportEach(
  targets: AsyncIterable<Target>,
  { probes, config, baseline, executor }: PipelineOptions,
): AsyncIterable<TargetReport> {
  const mark = baseline ? baselineMarker(baseline) : (report: TargetReport) => report;
  const pending: Promise<TargetReport>[] = [];
  try {
    for await (const target of targets) {
      pending.push(openAndExecute(plan(target, probes, config), executor).then((examination) => conclude(examination)));
      if (pending.length >= executor.atOnce) yield mark(await (pending.shift() as Promise<TargetReport>));
    }
    for (let next = pending.shift(); next; next = pending.shift()) yield mark(await next);
  } finally {
    executor.stop?.();
    await Promise.all(pending);
  }
}
