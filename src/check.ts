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
import { markerFor, reportEach } from './engine/pipeline.js';
import { plan } from './engine/plan.js';
import { shareWork } from './engine/share.js';
import { addToSummary, emptySummary } from './engine/summary.js';
import { server } from './generated/server.js';
import type { Found } from './sources/discover.js';
import { asTarget, asTargets, type Targets } from './sources/given.js';
import { readFound } from './sources/load.js';
import type { Thread } from './system/pool.js';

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

/** What a thread of the pool is given. */
export interface CheckBatch extends Pick<CheckOptions, 'config' | 'code'> {
  entries: Found[];
  requests?: readonly unknown[];
}

export type Checked<Result> = { report: TargetReport } | { finished: Result };

/**
 * Checks targets that may be yet to read, and gives what `finish` makes of each report, in order.
 * With `requests`, the formats that `finish` prepares, the pool's threads do that work too.
 */
export async function* checkFound<Result>(
  entries: AsyncIterable<Found> | Iterable<Found>,
  { config, code, probes }: CheckOptions,
  finish: (report: TargetReport) => Result,
  requests?: readonly unknown[],
): AsyncIterable<Result> {
  const pipeline = { config, probes: withOwnProbes(probes), executor: dryRunExecutor(code) };
  async function* read(found: typeof entries): AsyncIterable<Target> {
    for await (const entry of found) yield readFound(entry, config?.owner);
  }
  async function* here(found: typeof entries): AsyncIterable<Checked<Result>> {
    for await (const report of reportEach(read(found), pipeline)) yield { report };
  }
  const onThread = (thread: Thread, batch: Found[]) =>
    thread.run<(batch: CheckBatch) => Checked<Result>[]>('checkBatch', { entries: batch, config, code, requests });
  // A probe is a function, which no other thread can be given.
  for await (const checked of probes?.length ? here(entries) : shareWork(entries, { here, onThread }))
    yield 'report' in checked ? finish(checked.report) : checked.finished;
}

/** Checks a few targets at a time, so that memory does not grow with their number. */
export const checkEach = (targets: Targets, options: CheckOptions = {}): AsyncIterable<TargetReport> =>
  checkFound(asTargets(targets, options.config), options, markerFor(options.baseline));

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
