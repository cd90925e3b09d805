import { type CheckOptions, examineCode, examineTarget } from '../check.js';
import type { Break } from '../core/breaks.js';
import type { Finding, TargetReport } from '../core/report.js';
import type { Examination } from '../core/rule.js';
import type { Target } from '../core/target.js';
import { type Doubt, doubtInWords } from '../doubts/index.js';
import { needsSandbox } from '../dry-run/executor.js';
import { markChanges } from '../engine/baseline.js';
import { conclude } from '../engine/conclude.js';
import { secretsInSource } from '../secrets/find.js';
import { secretsOf } from '../secrets/report.js';
import { compareVersions, toolGone, whyUnread } from './compare.js';
import { inSameTerms, type Pair } from './pairs.js';
import { haveSameTerms } from './shapes.js';

export type DiffOptions = Omit<CheckOptions, 'baseline'>;

const hasSource = (target: Target) => target.kind === 'actor' && target.folder !== undefined;
const ownName = (target: Target) => (target.kind === 'actor' && target.folder ? target.definition?.name : undefined);
const isBreak = ({ rule }: Finding) => rule === 'breaking-change';

function withBreaks(examination: Examination, breaks: Break[]): Examination {
  const calls = new Map(examination.calls);
  const distinct = breaks.map((found, at) => {
    const call = calls.has(found.call.id) ? { ...found.call, id: `${found.call.id}:${at + 1}` } : found.call;
    calls.set(call.id, call);
    return { ...found, call };
  });
  return { ...examination, calls, breaks: distinct };
}

/** Reports a tool by its name and place alone. */
const bare = ({ name, path }: Target, options: DiffOptions, doubt?: Doubt): Examination =>
  examineTarget({ kind: 'unreadable', name, path, problems: [], doubt }, options);

function unsure(target: Target, doubt: Doubt, options: DiffOptions): TargetReport {
  const report = conclude(bare(target, options, doubt), secretsOf(examineTarget(target, options)));
  return { ...report, fixed: [] };
}

const unread = (side: 'old' | 'new', examination: Examination): Doubt => ({
  code: 'version-unread',
  data: { side, reason: whyUnread(examination) },
});

function reportGone(target: Target, options: DiffOptions): TargetReport {
  const old = examineTarget(target, options);
  if (!old.tool) return unsure(target, unread('old', old), options);
  const report = conclude(withBreaks(bare(target, options), [toolGone(old)]), secretsOf(old));
  return markChanges(undefined, { ...report, kind: target.kind });
}

const withoutCode = (planned: Examination, doubt: Doubt): Examination =>
  hasSource(planned.target) ? { ...planned, execution: { depth: 'dry-run', doubt, leftOut: [] } } : planned;

/** Most of the time it is plain that there is no code, which spares a whole report. */
const whyCodeIsUnchecked = (examination: Examination) =>
  examination.execution?.doubt?.code === 'no-code' ? undefined : conclude(examination).code?.doubt;

/** Both versions, examined equally deep: a finding that only the deeper look shows is not the change's doing. */
async function examineBoth(before: Target, after: Target, options: DiffOptions): Promise<[Examination, Examination]> {
  const [old, now] = [examineTarget(before, options), examineTarget(after, options)];
  const notCompared = (reason: string): Doubt => ({ code: 'code-not-compared', data: { side: 'old', reason } });
  if (!hasSource(before)) return [old, withoutCode(now, notCompared(doubtInWords({ code: 'no-code' })))];
  if (!hasSource(after)) return [old, now];
  const [ranOld, ranNow] = await Promise.all([examineCode(old, options), examineCode(now, options)]);
  const doubt = whyCodeIsUnchecked(ranOld);
  if (!doubt) return [ranOld, ranNow];
  return [old, whyCodeIsUnchecked(ranNow) ? ranNow : withoutCode(now, notCompared(doubtInWords(doubt)))];
}

async function reportChange(before: Target, after: Target, { saved = [], isNewUnread }: Pair, options: DiffOptions) {
  const [old, now] = await examineBoth(inSameTerms(before, after), inSameTerms(after, before), options);
  if (!old.tool) return unsure(after, unread('old', old), options);
  if (!now.tool && isNewUnread) return unsure(after, unread('new', now), options);

  const { breaks, doubt } = await compareVersions(old, now);
  const [oldName, newName] = [ownName(before), ownName(after)];
  if (oldName && newName && oldName !== newName) breaks.unshift(toolGone(old, after.name));
  if (hasSource(before) && old.schemaProblems.length > 0) for (const { data } of breaks) data.wasUnbuildable = true;
  const secrets = [...secretsOf(old), ...(old.execution?.sources ?? []).flatMap(({ text }) => secretsInSource(text))];
  const earlier = conclude(old, secretsOf(now));
  const reportWith = (reason?: Doubt) => conclude({ ...withBreaks(now, breaks), doubt: reason }, secrets);
  // That no call can be made of a tool says nothing about a change which left its terms alone.
  const isSame = haveSameTerms(old.tool.inputSchema, now.tool?.inputSchema);
  let report = reportWith(doubt ?? (isSame ? undefined : now.doubt));
  if (earlier.code?.checked && report.code?.reason && !report.doubt)
    report = reportWith({ code: 'code-not-compared', data: { side: 'new', reason: report.code.reason } });

  // A report or a published build does not hold all that a check of the files finds fault with.
  const ofFiles = (target: Target, other: Target) =>
    hasSource(other) ? [] : [...target.problems, ...(target.storageProblems ?? [])].map(({ message }) => message);
  const unseen = new Set([...ofFiles(before, after), ...ofFiles(after, before)]);
  const onOneSide = [...earlier.findings, ...report.findings].filter(({ message }) => unseen.has(message));
  return markChanges(earlier, report, [...saved.filter((each) => !isBreak(each)), ...onOneSide]);
}

export async function reportOnPair(pair: Pair, options: DiffOptions): Promise<TargetReport> {
  const { old, now, doubt, isNewAlone } = pair;
  if (old && now) return reportChange(old, now, pair, options);
  const only = (old ?? now) as Target;
  if (only.kind === 'unreadable' && (old || doubt || isNewAlone))
    return unsure(only, unread(old ? 'old' : 'new', examineTarget(only, options)), options);
  if (doubt) return unsure(only, doubt, options);
  if (old) return reportGone(old, options);
  const report = conclude(await examineCode(examineTarget(only, options), options));
  return markChanges(undefined, report);
}

/** A thread's share of a comparison. */
export async function diffBatch({
  pairs,
  options,
}: {
  pairs: Pair[];
  options: DiffOptions;
}): Promise<(TargetReport | undefined)[]> {
  const reports: (TargetReport | undefined)[] = [];
  for (const pair of pairs) {
    const isLeft = [pair.old, pair.now].some((target) => target && needsSandbox(target, options.code));
    reports.push(isLeft ? undefined : await reportOnPair(pair, options));
  }
  return reports;
}
