import { withOwnProbes } from '../probes/index.js';
import type { Actor } from './apify/actor.js';
import type { Probe } from './core/probe.js';
import type { Report, TargetReport } from './core/report.js';
import type { Examination } from './core/rule.js';
import type { Config } from './core/settings.js';
import type { Target } from './core/target.js';
import { dryRunExecutor } from './dry-run/executor.js';
import type { Baseline } from './engine/baseline.js';
import { openAndExecute } from './engine/execute.js';
import { reportEach } from './engine/pipeline.js';
import { plan } from './engine/plan.js';
import { addToSummary, emptySummary } from './engine/summary.js';
import { server } from './generated/server.js';
import { asTarget, asTargets, type Targets } from './sources/given.js';

export type { Targets };

export interface CheckOptions {
  config?: Config;
  /** Your own probes, sent beside the built-in ones. */
  probes?: readonly Probe[];
  /** An earlier report. Findings are then marked as new or known. */
  baseline?: Baseline;
  /** False checks the schemas alone. By default, JavaScript and TypeScript Actors get a dry run. */
  code?: boolean;
}

/** A target with its predicted calls, and no run of any kind. */
export const examineTarget = (target: Target | Actor, { config, probes }: CheckOptions = {}): Examination =>
  plan(asTarget(target), withOwnProbes(probes), config);

/** The same after the dry run, with what the code did on each call. */
export const examineCode = (examination: Examination, { code }: CheckOptions = {}): Promise<Examination> =>
  openAndExecute(examination, dryRunExecutor(code));

/** Checks a few targets at a time, so that memory does not grow with their number. */
export function checkEach(targets: Targets, options: CheckOptions = {}): AsyncIterable<TargetReport> {
  const { config, baseline, probes, code } = options;
  const executor = dryRunExecutor(code);
  return reportEach(asTargets(targets, config), { config, baseline, probes: withOwnProbes(probes), executor });
}

export async function collectReport(
  reports: AsyncIterable<TargetReport> | Iterable<TargetReport>,
  hasBaseline = false,
): Promise<Report> {
  const summary = emptySummary(hasBaseline);
  const report: Report = { formatVersion: 1, modelledServer: server.version, summary, targets: [] };
  for await (const target of reports) {
    addToSummary(summary, target);
    report.targets.push(target);
  }
  return report;
}

/** The object that `--format json` prints. */
export function check(targets: Targets, options: CheckOptions = {}): Promise<Report> {
  return collectReport(checkEach(targets, options), options.baseline !== undefined);
}
