import { isRefused } from '../core/calls.js';
import type { Depth } from '../core/probe.js';
import type { Call, Finding, TargetReport } from '../core/report.js';
import { type JsonObject, without } from '../json/values.js';
import { withoutOwner } from '../text/name-pattern.js';

/** The part of an earlier report that a comparison needs. */
export interface Baseline {
  targets: (Pick<TargetReport, 'name' | 'path' | 'depth' | 'findings'> & { calls?: Call[] })[];
}

type Earlier = Baseline['targets'][number];

/** One field, or the root, can be invalid in many ways. A file's `reason` is prose, and its size and path change with any edit or move. */
function defectOf({ data, message }: Finding): unknown {
  if (!data) return message;
  return Object.entries(['reason', 'bytes', 'file'].reduce(without, data as JsonObject)).sort();
}

/**
 * What makes a finding the same one in a later run of one target. No line number is part of it, and no wording,
 * except for an `invalid-schema` finding of version 0.1, which has no data.
 */
export function findingKey(finding: Finding): string {
  const { rule, severity, field, host, call } = finding;
  const detail = rule === 'invalid-schema' ? defectOf(finding) : rule === 'unexpected-verdict' ? call : undefined;
  return JSON.stringify([rule, severity, field, host, detail]);
}

/** A report of version 0.1 names no depth. Its observations show one, and only `live` marked calls as planned. */
function depthOf(finding: Finding, { depth, calls = [] }: Earlier): Depth {
  if (finding.depth || depth) return finding.depth ?? 'schema';
  const call = calls.find(({ id }) => id === finding.call);
  if (finding.rule === 'prediction-drift') return 'live';
  if (!call?.observed) return 'schema';
  // A refusal that the model predicts shows in the schema too.
  if (call.predicted && call.predicted.verdict !== 'accepted' && call.observed.outcome === 'refused') return 'schema';
  return call.planned ? 'live' : 'run';
}

/** Whether this run would have found an earlier finding again, if it were still there. */
function wasLookedFor(finding: Finding, earlier: Earlier, target: TargetReport): boolean {
  if (target.doubt || target.undetermined || !target.tool) return false;
  if (target.rulesOff?.includes(finding.rule)) return false;
  if (finding.rule === 'breaking-change' || (finding.rule === 'published-differs' && !target.isCompared)) return false;
  if (finding.host !== undefined && !target.hosts?.some(({ host }) => host === finding.host)) return false;
  const depth = depthOf(finding, earlier);
  if (depth === 'schema') return true;
  const call = target.calls.find(({ id }) => id === finding.call);
  const wasMade = call?.observed !== undefined && !call.doubt;
  // A call that the schema now refuses can no longer go wrong in the code.
  return depth === target.depth && (!call || wasMade || (isRefused(call) && !target.isUnbuildable));
}

/** A target may have moved, or have another owner. Each earlier one serves once, so a new copy of it is new. */
function earlierFinder({ targets }: Baseline): (target: TargetReport) => Earlier | undefined {
  const byName = Map.groupBy(targets, ({ name }) => withoutOwner(name));
  const taken = new Set<Earlier>();
  return ({ name, path }) => {
    const namesakes = byName.get(withoutOwner(name)) ?? [];
    const free = namesakes.filter((earlier) => !taken.has(earlier));
    const earlier =
      free.find((earlier) => earlier.name === name && earlier.path === path) ??
      free.find((earlier) => path !== undefined && earlier.path === path) ??
      (namesakes.length === 1 ? free.find((earlier) => earlier.name === name) : undefined);
    if (earlier) taken.add(earlier);
    return earlier;
  };
}

/**
 * Marks a target's findings as new or known, and lists those of its earlier self that are gone.
 * Findings like those in `unsettled` are neither new nor fixed.
 */
export function markChanges(
  earlier: Earlier | undefined,
  target: TargetReport,
  unsettled: Finding[] = [],
): TargetReport {
  const unmatched = new Map<string, Finding[]>();
  for (const finding of earlier?.findings ?? []) {
    unmatched.set(findingKey(finding), [...(unmatched.get(findingKey(finding)) ?? []), finding]);
  }
  const unsettledKeys = new Set(unsettled.map(findingKey));
  const keysOf = (finding: Finding) => [findingKey(finding), findingKey({ ...finding, data: undefined })];
  const isUnsettled = (finding: Finding) => keysOf(finding).some((key) => unsettledKeys.has(key));
  const wasThere = (finding: Finding) => keysOf(finding).some((key) => unmatched.get(key)?.shift());
  const findings = target.findings.map(
    (finding): Finding => ({ ...finding, baseline: wasThere(finding) || isUnsettled(finding) ? 'known' : 'new' }),
  );
  target.ignored?.forEach(wasThere);
  const isFixed = (finding: Finding) => earlier && !isUnsettled(finding) && wasLookedFor(finding, earlier, target);
  return { ...target, findings, fixed: [...unmatched.values()].flat().filter(isFixed) };
}

/** Makes a function that marks each target's changes since a baseline. */
export function baselineMarker(baseline: Baseline): (target: TargetReport) => TargetReport {
  const earlierOf = earlierFinder(baseline);
  return (target) => markChanges(earlierOf(target), target);
}
