import type { Outcome } from '../core/observation.js';
import type { Call, TargetReport } from '../core/report.js';

/** How a call ended, in a word or two, and whether that is good. */
export interface Ending {
  label: string;
  tone: 'good' | 'bad' | 'neutral';
}

const OUTCOME_LABELS: Record<Outcome, string> = {
  refused: 'refused',
  accepted: 'starts',
  requested: 'works',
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
  const label = observed ? OUTCOME_LABELS[observed.outcome] : passes ? 'starts' : 'refused';
  if (observed && undetermined) return { label: 'unknown', tone: 'neutral' };
  if (passes) return observed && cited.includes('error') ? { label: 'misleads', tone: 'bad' } : { label, tone: 'good' };
  if (!observed && call.probe === 'empty' && !isInvited) return { label: 'needs input', tone: 'neutral' };
  return { label, tone: isCited || (isInvited && !observed) ? 'bad' : 'neutral' };
}
