import type { Verdict } from '../apify/model.js';
import type { Outcome } from '../contracts/observation.js';
import type { Call, Summary, TargetReport } from '../contracts/report.js';
import { safeJson, shellWord } from '../text/escape.js';
import { plural } from '../text/words.js';

/** How a call ended, in a word or two, and whether that is good. */
export interface Ending {
  label: string;
  tone: 'good' | 'bad' | 'neutral';
}

export const VERDICT_LABELS: Record<Verdict, string> = {
  accepted: 'accepted',
  'rejected-by-server': 'refused by the server',
  'rejected-by-platform': 'refused by the platform',
};

const OUTCOME_LABELS: Record<Outcome, string> = {
  refused: 'refused',
  accepted: 'passes',
  failed: 'fails',
  'transport-failed': 'no answer',
  'timed-out': 'times out',
  'needs-input': 'asks more',
  'still-running': 'running',
  succeeded: 'works',
  empty: 'empty',
};

/** The model cannot say what an Actor does when its upstream is down. */
export const isPredicted = ({ predicted, probe }: Call): boolean =>
  predicted !== undefined && probe !== 'upstream-down';

/** What was observed, else what was predicted. A refusal is bad only where a finding cites it or the call was invited. */
export function endingOf(call: Call, target: TargetReport): Ending {
  const { observed, predicted, undetermined } = call;
  if (!observed && !isPredicted(call)) {
    return {
      label: undetermined?.startsWith('needs input') ? 'needs input' : undetermined ? 'unknown' : 'not sent',
      tone: 'neutral',
    };
  }
  const isInvited =
    call.probe === 'prefill' ||
    call.probe === 'minimal' ||
    (call.probe === 'empty' && !target.tool?.inputSchema.required?.length);
  const cited = target.findings.flatMap(({ call: id, severity }) => (id === call.id ? severity : []));
  const isCited = cited.includes('error') || cited.includes('warning');
  const passes = observed
    ? observed.outcome === 'succeeded' || observed.outcome === 'accepted'
    : predicted?.verdict === 'accepted';
  const label = observed ? OUTCOME_LABELS[observed.outcome] : passes ? 'passes' : 'refused';
  if (observed && undetermined) return { label: 'unknown', tone: 'neutral' };
  if (passes) return observed && cited.includes('error') ? { label: 'misleads', tone: 'bad' } : { label, tone: 'good' };
  if (!observed && call.probe === 'empty' && !isInvited) return { label: 'needs input', tone: 'neutral' };
  return { label, tone: isCited || (isInvited && !observed) ? 'bad' : 'neutral' };
}

/** `firstcall call --id` plans these again by itself. The others need a host, a run or a user's own probe. */
const PLANNED_ANEW =
  /^(prefill|empty|no-arguments|minimal|shown|omitted|blank|null|past-limit|near-miss|unlisted-value|special-name|configured)$/;

/** The command that traces an Actor's call offline. */
export function replayCommand(target: TargetReport, { id, probe, route, arguments: args }: Call): string | undefined {
  if (target.kind !== 'actor') return undefined;
  const where = target.path?.replace(/^-/, './-') ?? `apify:${target.name}`;
  const flags =
    PLANNED_ANEW.test(probe) || !args
      ? ['--id', id]
      : ['--args', safeJson(args), ...(route === 'tool' ? [] : ['--route', route])];
  return ['firstcall', 'call', where, ...flags].map(shellWord).join(' ');
}

/** The totals, a sentence each. */
export function totalsInWords(summary: Summary): string[] {
  const { targets, calls, failing, errors, warnings, notes, undetermined, ignored, baseline, rejectedByHosts } =
    summary;
  const fresh = baseline && baseline.error + baseline.warning + baseline.note;
  return [
    `${plural(targets, 'target')}, ${plural(calls, 'call')}: ${plural(errors, 'error')}, ${plural(warnings, 'warning')}, ${plural(notes, 'note')}.`,
    failing > 0 && `${failing} of ${targets} ${failing === 1 ? 'has' : 'have'} an error.`,
    undetermined > 0 && `Could not tell for ${undetermined}.`,
    ignored > 0 && `The config ignores ${plural(ignored, 'finding')}.`,
    baseline && `Against the baseline: ${fresh} new, ${baseline.known} known, ${baseline.fixed} fixed.`,
    rejectedByHosts > 0 && `${plural(rejectedByHosts, 'tool')} would be rejected by some agent host (see --host).`,
  ].filter((sentence) => typeof sentence === 'string');
}
