import type { Summary } from '../core/report.js';
import { server } from '../generated/server.js';
import { plural } from '../text/words.js';
import type { FormatOptions } from './format.js';
import { ruleSummary } from './rule-summary.js';
import type { Digest, Status } from './target-status.js';

/** What a report's targets are called. One that cannot be read is taken for one of the others' kind. */
export function nounFor(digests: readonly Digest[]): 'Actor' | 'tool' | 'target' {
  const has = (kind: Digest['kind']) => digests.some((digest) => digest.kind === kind);
  if (has('actor') === has('tool')) return 'target';
  return has('actor') ? 'Actor' : 'tool';
}

export const hasActors = (digests: readonly Digest[]): boolean => digests.some(({ kind }) => kind === 'actor');

const withoutGaps = (digests: readonly Digest[]) => digests.filter(({ isGap }) => !isGap);

export function countByStatus(digests: readonly Digest[]): Record<Status, number> {
  const counts = { fails: 0, error: 0, undetermined: 0, warning: 0, clean: 0 };
  for (const { status } of withoutGaps(digests)) counts[status]++;
  return counts;
}

function changeInWords(digests: readonly Digest[]): string {
  const total = (kind: keyof Digest['changes']) => digests.reduce((sum, { changes }) => sum + changes[kind], 0);
  const [breaking, fresh] = [total('breaking'), total('fresh')];
  const all = plural(digests.length, nounFor(digests));
  const faults = [breaking > 0 && plural(breaking, 'breaking change'), fresh > 0 && plural(fresh, 'new error')];
  const affected = digests.filter(({ changes }) => changes.breaking + changes.fresh > 0).length;
  if (affected > 0) return `${faults.filter(Boolean).join(' and ')} in ${affected} of ${all}`;
  const { undetermined } = countByStatus(digests);
  if (undetermined > 0) return `Could not tell what changed in ${undetermined} of ${all}`;
  return `No breaking change and no new error in ${all}`;
}

/** What the findings are compared with. */
export const earlierInWords = ({ isDiff }: FormatOptions): string => (isDiff ? 'the old version' : 'the baseline');

/** The sentence that every format leads with. It has no full stop, since it is often a heading. */
export function answerInWords(digests: readonly Digest[], { isDiff }: FormatOptions): string {
  const { fails, undetermined } = countByStatus(digests);
  const targets = withoutGaps(digests);
  const hasGap = targets.length < digests.length;
  const [first, second] = targets;
  if (!first) return 'Nothing was checked';
  if (isDiff) return changeInWords(digests);
  if (!second) {
    if (fails > 0) return `${first.name} fails an agent's first call`;
    if (undetermined > 0 || hasGap) return `Could not tell whether an agent's first call to ${first.name} works`;
    return `No failing first call was found in ${first.name}`;
  }
  const all = plural(targets.length, nounFor(digests));
  if (fails > 0) return `${fails} of ${all} ${fails === 1 ? 'fails' : 'fail'} an agent's first call`;
  if (hasGap) return `The check of ${all} was not finished`;
  if (undetermined > 0) return `Could not tell for ${undetermined} of ${all}`;
  return `No failing first call was found in ${all}`;
}

/** The targets that the answer leaves out, counted. */
export function restInWords(digests: readonly Digest[], { isDiff }: FormatOptions): string | undefined {
  if (isDiff) return undefined;
  const { fails, error, undetermined, warning, clean } = countByStatus(digests);
  const counted = (count: number, one: string, many = one) => (count > 0 ? `${count} ${count === 1 ? one : many}` : []);
  const clauses = [
    counted(error, 'has other errors', 'have other errors'),
    counted(fails > 0 || digests.some(({ isGap }) => isGap) ? undetermined : 0, 'could not be judged'),
    counted(warning, 'has only warnings', 'have only warnings'),
    counted(clean, 'is clean', 'are clean'),
  ].flat();
  const sentences = [
    withoutGaps(digests).length > 1 && clauses.length > 0 && `${clauses.join(', ')}.`,
    uncalledInWords(digests),
  ];
  return sentences.filter(Boolean).join(' ') || undefined;
}

/** Nothing predicts what a tool that is no Actor does with a call, so one that got none is only as clean as its listing. */
export function uncalledInWords(digests: readonly Digest[]): string | undefined {
  const tools = digests.filter(({ kind }) => kind === 'tool');
  const uncalled = tools.filter(({ toolCallsMade }) => toolCallsMade === 0).length;
  if (uncalled === 0) return undefined;
  if (uncalled === tools.length) return 'No tool was called: only the listing was checked.';
  return `Called ${tools.length - uncalled} of ${plural(tools.length, 'tool')}; of the others, only the listing was checked.`;
}

export const modelledServerOf = ({ modelledServer = server.version }: FormatOptions): string => modelledServer;

export const modelInWords = (options: FormatOptions): string =>
  `Modelled on Apify's MCP server ${modelledServerOf(options)}.`;

export const generalNoteInWords = (rule: string, actors: number): string =>
  `${ruleSummary(rule)} That holds for ${plural(actors, 'Actor')} here, and no schema can change it.`;

/** The totals, a sentence each. */
export function totalsInWords(summary: Summary, digests: readonly Digest[], options: FormatOptions): string[] {
  const { targets, calls, errors, warnings, notes, ignored, baseline, rejectedByHosts } = summary;
  const fresh = baseline && baseline.error + baseline.warning + baseline.note;
  const noun = nounFor(digests);
  // An Actor's calls are all predicted. Another tool's say nothing until they are made.
  const made = digests.reduce((sum, { toolCallsMade }) => sum + toolCallsMade, 0);
  const counted = noun === 'tool' ? `${plural(made, 'call')} tried` : plural(calls, 'call');
  const hint = digests.some(({ hasHosts }) => hasHosts) ? '' : ' (see --host)';
  return [
    `${plural(targets, noun)}, ${counted}: ${plural(errors, 'error')}, ${plural(warnings, 'warning')}, ${plural(notes, 'note')}.`,
    ignored > 0 && `The config ignores ${plural(ignored, 'finding')}.`,
    baseline && `Against ${earlierInWords(options)}: ${fresh} new, ${baseline.known} known, ${baseline.fixed} fixed.`,
    rejectedByHosts > 0 && `${plural(rejectedByHosts, 'tool')} would be rejected by some agent host${hint}.`,
  ].filter((sentence) => typeof sentence === 'string');
}
