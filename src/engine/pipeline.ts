import type { Probe } from '../core/probe.js';
import type { TargetReport } from '../core/report.js';
import type { Config } from '../core/settings.js';
import type { Target } from '../core/target.js';
import { inOrder } from '../system/in-order.js';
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
export const reportEach = (
  targets: AsyncIterable<Target>,
  { probes, config, executor }: PipelineOptions,
): AsyncIterable<TargetReport> =>
  inOrder(targets, executor, async (target) => conclude(await openAndExecute(plan(target, probes, config), executor)));

/** What marks each report's findings as new or known. It must be given the reports in order. */
export const markerFor = (baseline: Baseline | undefined): ((report: TargetReport) => TargetReport) =>
  baseline ? baselineMarker(baseline) : (report) => report;
