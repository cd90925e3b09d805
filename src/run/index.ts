import { blankFilter } from '../../probes/blank-filter.js';
import { strictest } from '../../probes/strictest.js';
import { typical } from '../../probes/typical.js';
import { upstreamDown } from '../../probes/upstream-down.js';
import { type CheckOptions, collectReport, examineTarget, type Targets } from '../check.js';
import type { Report, TargetReport } from '../core/report.js';
import type { Examination } from '../core/rule.js';
import { baselineMarker } from '../engine/baseline.js';
import type { FleetOptions } from './fleet.js';

export interface RunOptions extends Omit<CheckOptions, 'probes'>, FleetOptions {}

const RUN_PROBES = [typical, strictest, blankFilter, upstreamDown];

/** Gives each target's report, in their order, while the later ones still run. */
export async function* runEach(targets: Targets, options: RunOptions = {}): AsyncIterable<TargetReport> {
  const { runFleet } = await import('./fleet.js');
  const mark = options.baseline && baselineMarker(options.baseline);
  const examinations: Examination[] = [];
  for await (const target of targets)
    examinations.push(examineTarget(target, { config: options.config, probes: RUN_PROBES }));
  for await (const report of runFleet(examinations, options)) yield mark ? mark(report) : report;
}

/** Runs each Actor's own code on this machine. It gives the object that `run --format json` prints. */
export function runActors(targets: Targets, options: RunOptions = {}): Promise<Report> {
  return collectReport(runEach(targets, options), options.baseline !== undefined);
}
