import type { Summary, TargetReport } from '../core/report.js';
import type { FailOn } from '../core/settings.js';

export function emptySummary(hasBaseline: boolean): Summary {
  const baseline = hasBaseline ? { error: 0, warning: 0, note: 0, known: 0, fixed: 0 } : undefined;
  return {
    targets: 0,
    failing: 0,
    undetermined: 0,
    rejectedByHosts: 0,
    calls: 0,
    errors: 0,
    warnings: 0,
    notes: 0,
    ignored: 0,
    byRule: {},
    baseline,
  };
}

/** Whether a target could not be checked, and the config does not accept that. A released report has only the words. */
export const isUnchecked = ({ doubt, undetermined, accepted }: TargetReport): boolean =>
  Boolean(doubt ?? undetermined) && accepted === undefined;

export function addToSummary(summary: Summary, target: TargetReport): void {
  if (!target.isGap) summary.targets++;
  summary.calls += target.calls.length;
  summary.ignored += target.ignored?.length ?? 0;
  if (isUnchecked(target)) summary.undetermined++;
  if (target.rejectedBy?.length) summary.rejectedByHosts++;
  if (target.findings.some(({ severity }) => severity === 'error')) summary.failing++;
  if (summary.baseline) summary.baseline.fixed += target.fixed?.length ?? 0;
  for (const { rule, severity, baseline } of target.findings) {
    summary[`${severity}s`]++;
    summary.byRule[rule] = (summary.byRule[rule] ?? 0) + 1;
    if (summary.baseline) summary.baseline[baseline === 'known' ? 'known' : severity]++;
  }
}

/** Adds the counts of one summary, at any depth, to those of another. */
export function addCounts(total: object, part: object): void {
  const counts = total as Record<string, number | object | undefined>;
  for (const [key, count] of Object.entries(part)) {
    if (typeof count === 'number') counts[key] = Number(counts[key] ?? 0) + count;
    else if (count) addCounts(counts[key] as object, count);
  }
}

/** 1 for findings at or above the threshold, else 2 if anything that was asked for went unchecked, else 0. */
export function exitCodeOf(summary: Summary, failOn: FailOn = 'error'): 0 | 1 | 2 {
  const { error, warning, note } = summary.baseline ?? {
    error: summary.errors,
    warning: summary.warnings,
    note: summary.notes,
  };
  const counted = {
    never: 0,
    error,
    warning: error + warning,
    note: error + warning + note,
    undetermined: error + summary.undetermined,
  };
  if (counted[failOn] > 0) return 1;
  return summary.undetermined > 0 || summary.targets === 0 ? 2 : 0;
}
