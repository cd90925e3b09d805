import { prefill } from '../../probes/prefill.js';
import { isFrom, sizeOf } from '../core/calls.js';
import type { Outcome } from '../core/observation.js';
import type { Call, Finding, Severity, TargetReport } from '../core/report.js';
import { sortedEntries } from '../json/values.js';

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
  crashed: 'crashes',
  'transport-failed': 'no answer',
  'timed-out': 'times out',
  'needs-input': 'asks more',
  'still-running': 'running',
  succeeded: 'works',
  empty: 'empty',
};

/** The model cannot say what an Actor does on a made-up upstream, or without a default. */
export const isPredicted = ({ predicted, upstream, withoutDefault }: Call): boolean =>
  predicted !== undefined && upstream === undefined && withoutDefault === undefined;

/** What bears on every call with the same arguments, so that they all get the same verdict. */
interface Context {
  isInvited: boolean;
  cited: Severity[];
}

export const keyOf = ({ route, upstream, withoutDefault, arguments: args }: Call) =>
  JSON.stringify([route, upstream, withoutDefault, args && sortedEntries(args)]);

const lacksRequired = ({ route, arguments: args }: Call, { tool }: TargetReport) =>
  route !== 'platform' &&
  Array.isArray(tool?.inputSchema.required) &&
  tool.inputSchema.required.some((name) => args?.[name] === undefined);

const isContainer = (value: unknown) => typeof value === 'object' && value !== null;

function contextOf(call: Call, target: TargetReport): Context {
  const entries = Object.entries(call.arguments ?? {});
  // Comparing the plain values first spares most calls their key.
  const mayBeSame = ({ arguments: args }: Call) =>
    entries.every(([name, value]) => args?.[name] === value || (isContainer(value) && isContainer(args?.[name])));
  const isSame = (other: Call) =>
    other === call || (mayBeSame(other) && sizeOf(other) === entries.length && keyOf(other) === keyOf(call));
  const citing = ({ call: id }: Finding) =>
    id !== undefined && target.calls.some((other) => other.id === id && isSame(other));
  return {
    isInvited: !lacksRequired(call, target) && target.calls.some((other) => other.invited && isSame(other)),
    cited: target.findings.filter(citing).map(({ severity }) => severity),
  };
}

/** What was observed, else what was predicted. A refusal is bad only where a finding cites it or the call was invited. */
export function endingOf(call: Call, target: TargetReport): Ending {
  const { observed, predicted, doubt } = call;
  if (!observed && !isPredicted(call))
    return { label: doubt?.code === 'needs-input' ? 'needs input' : doubt ? 'unknown' : 'not sent', tone: 'neutral' };
  if (observed && doubt) return { label: 'unknown', tone: 'neutral' };

  const outcome = observed?.outcome ?? (predicted?.verdict === 'accepted' ? 'accepted' : 'refused');
  const label = OUTCOME_LABELS[outcome];
  if (['accepted', 'requested', 'succeeded'].includes(outcome)) {
    if (target.isUnbuildable) return { label: 'no build', tone: 'neutral' };
    return outcome !== 'accepted' && contextOf(call, target).cited.includes('error')
      ? { label: 'misleads', tone: 'bad' }
      : { label, tone: 'good' };
  }
  const { isInvited, cited } = contextOf(call, target);
  const isCited = cited.includes('error') || cited.includes('warning');
  if (outcome === 'refused' && !isCited && lacksRequired(call, target))
    return { label: 'needs input', tone: 'neutral' };
  const isBad = isCited || (isInvited && (!observed || outcome === 'crashed' || isFrom(call, prefill)));
  return { label, tone: isBad ? 'bad' : 'neutral' };
}
