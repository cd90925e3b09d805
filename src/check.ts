import { builtInProbes } from '../probes/index.js';
import type { Actor } from './apify/actor.js';
import type { Probe } from './core/probe.js';
import type { Report, TargetReport } from './core/report.js';
import type { Examination } from './core/rule.js';
import type { Config } from './core/settings.js';
import type { Target } from './core/target.js';
import { type Baseline, baselineMarker } from './engine/baseline.js';
import { asTarget, examine } from './engine/examine.js';
import { judge } from './engine/judge.js';
import { addToSummary, emptySummary } from './engine/summary.js';
import { causeOf } from './system/errors.js';

export interface CheckOptions {
  config?: Config;
  /** Your own probes, sent after the built-in ones. */
  probes?: readonly Probe[];
  /** An earlier report. Findings are then marked as new or known. */
  baseline?: Baseline;
}

export type Targets = Iterable<Target | Actor> | AsyncIterable<Target | Actor>;

/** Where the probes meet the engine. */
export function examineTarget(target: Target | Actor, { config, probes = [] }: CheckOptions = {}): Examination {
  return examine(asTarget(target), [...builtInProbes, ...probes], config);
}

/** A fault of ours, or of a user's probe, on one target must not cost the reports of the rest. */
function reportOn(target: Target, options: CheckOptions): TargetReport {
  try {
    return judge(examineTarget(target, options));
  } catch (error) {
    const { name, path, problems } = target;
    const undetermined = `the check itself failed: ${causeOf(error)}`;
    return judge(examineTarget({ kind: 'unreadable', name, path, problems, undetermined }, options));
  }
}

/** Checks one target at a time, so that memory does not grow with their number. */
export async function* checkEach(targets: Targets, options: CheckOptions = {}): AsyncIterable<TargetReport> {
  const mark = options.baseline && baselineMarker(options.baseline);
  for await (const target of targets) {
    const report = reportOn(asTarget(target), options);
    yield mark ? mark(report) : report;
  }
}

export async function collectReport(
  reports: AsyncIterable<TargetReport> | Iterable<TargetReport>,
  hasBaseline = false,
): Promise<Report> {
  const report: Report = { formatVersion: 1, summary: emptySummary(hasBaseline), targets: [] };
  for await (const target of reports) {
    addToSummary(report.summary, target);
    report.targets.push(target);
  }
  return report;
}

/** The object that `--format json` prints. */
export function check(targets: Targets, options: CheckOptions = {}): Promise<Report> {
  return collectReport(checkEach(targets, options), options.baseline !== undefined);
}
