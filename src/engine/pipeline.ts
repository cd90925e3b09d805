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
  executor: Executor;
}

/** Plan, execute, conclude. Gives the reports in the targets' order, and holds only a few targets at a time. */
export async function* reportEach(
  targets: AsyncIterable<Target>,
  { probes, config, executor }: PipelineOptions,
): AsyncIterable<TargetReport> {
  const pending: Promise<TargetReport>[] = [];
  try {
    for await (const target of targets) {
      pending.push(openAndExecute(plan(target, probes, config), executor).then((examination) => conclude(examination)));
      if (pending.length >= executor.atOnce) yield await (pending.shift() as Promise<TargetReport>);
    }
    for (let next = pending.shift(); next; next = pending.shift()) yield await next;
  } finally {
    executor.stop?.();
    await Promise.all(pending);
  }
}

/** What marks each report's findings as new or known. It must be given the reports in order. */
export const markerFor = (baseline: Baseline | undefined): ((report: TargetReport) => TargetReport) =>
  baseline ? baselineMarker(baseline) : (report) => report;
