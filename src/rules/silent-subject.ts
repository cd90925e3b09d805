import { leftOut } from '../../probes/left-out.js';
import { omitted } from '../../probes/omitted.js';
import { otherValue } from '../../probes/other-value.js';
import { findCall, getsFar, isAccepted, isObserved, type ObservedCall } from '../core/calls.js';
import type { Field } from '../core/report.js';
import { defineRule, type Examination, type Fault } from '../core/rule.js';
import { holdsWords, mentions } from '../core/traces.js';
import { isBlank, leavesOf } from '../json/values.js';
import { quote } from '../text/words.js';
import { admissionIn, gaveRows, getsSubject, subjectsSent } from './observed/answers.js';
import { invitesBlank, listedDescription } from './observed/descriptions.js';
import { fallbackIn } from './observed/fallbacks.js';

interface Data {
  kind: 'default' | 'code';
  field: string;
  /** Absent where rows came of the call, and nothing shows what they are about. */
  value?: unknown;
  /** Whether the code was seen to take the call. */
  isSeen: boolean;
  /** The words with which the output says that it is about an example. */
  admission?: string;
}

const SETTING_HINT = 'If the field is really a setting, say so in the config.';

/** A front page or a feed may be an example, or the very site that the Actor is written for. */
const mayBeOwnSite = (value: unknown) =>
  leavesOf(value).some((text) => /^https?:\/\/(?!([\w-]+\.)*example\.)[^/?]+(\/|\/[^?]*\.(xml|rss))?$/.test(text));

const callsWithout = (examination: Examination, { name }: Field) =>
  [omitted, leftOut].map((probe) => findCall(examination, probe, name)).filter(isAccepted);

function fallbackInSchema(examination: Examination, field: Field): Fault<Data> | undefined {
  const { name, declared } = field;
  const calls = callsWithout(examination, field);
  const seen = calls.find(getsFar);
  // A call that the code turns down is not answered at all.
  const call = seen ?? calls.find((one) => !isObserved(one) || one.observed.outcome === 'accepted');
  if (!call) return undefined;
  const admission = seen && admissionIn(examination, seen, declared.default);
  // Beside another subject, the default may have played no part, or only narrowed the search.
  const isProven = (answered: ObservedCall) =>
    subjectsSent(examination, answered).length === 0
      ? gaveRows(examination, answered) || mentions(answered.observed, declared.default)
      : gaveRows(examination, answered) && mentions(answered.observed, declared.default);
  return {
    severity: admission
      ? 'note'
      : seen && isProven(seen) && !mayBeOwnSite(declared.default) && !invitesBlank(field)
        ? 'error'
        : undefined,
    field: name,
    at: ['properties', name, 'default'],
    call,
    data: { kind: 'default', field: name, value: declared.default, isSeen: seen !== undefined, admission },
  };
}

/** A call with no subject gets rows, although another subject gives other rows. The code must have chosen one. */
function unexplainedRows(examination: Examination, field: Field, call: ObservedCall): Fault<Data> | undefined {
  const other = findCall(examination, otherValue, field.name);
  const decides = isObserved(other) && JSON.stringify(other.observed.rows) !== JSON.stringify(call.observed.rows);
  if (getsSubject(examination, call) || !gaveRows(examination, call) || !decides) return undefined;
  const value = mentions(call.observed, field.declared.prefill) ? field.declared.prefill : undefined;
  if (value === undefined && invitesBlank(field)) return undefined;
  const admission = admissionIn(examination, call, value);
  const data = { kind: 'code', field: field.name, value, isSeen: true, admission } as const;
  return { severity: admission ? 'note' : value === undefined ? undefined : 'error', field: field.name, call, data };
}

function fallbackInCode(examination: Examination, field: Field): Fault<Data> | undefined {
  const calls = callsWithout(examination, field).filter(getsFar);
  for (const call of calls) {
    const fallback = fallbackIn(examination, field, call);
    if (!fallback) continue;
    const { value, location, isSure } = fallback;
    const admission = admissionIn(examination, call, value);
    // A description that quotes the prefill may only be giving an example.
    const isStated =
      holdsWords(listedDescription(field), value) &&
      (invitesBlank(field) || !leavesOf(field.declared.prefill).includes(value));
    return {
      severity:
        admission || isStated ? 'note' : isSure && !invitesBlank(field) && !mayBeOwnSite(value) ? 'error' : undefined,
      field: field.name,
      location,
      call,
      data: { kind: 'code', field: field.name, value, isSeen: true, admission },
    };
  }
  return calls[0] && unexplainedRows(examination, field, calls[0]);
}

export const silentSubject = defineRule<Data>({
  severity: 'warning',
  summary: 'An omitted subject becomes an example.',
  find(examination) {
    const faults = examination.fields.flatMap((field) => {
      if (field.kind !== 'subject') return [];
      return (isBlank(field.declared.default) ? fallbackInCode : fallbackInSchema)(examination, field) ?? [];
    });
    // Where no fallback value was found, leaving out any subject shows the same rows, so one finding is enough.
    const known = faults.filter(({ data }) => data.value !== undefined);
    return (known.length > 0 ? known : faults.slice(0, 1)).map((fault) =>
      examination.settings.exampleIsIntended ? { ...fault, severity: 'note' } : fault,
    );
  },
  word({ kind, field, value, isSeen, admission }) {
    const ending = admission ? `and the output says so: ${quote(admission, 100)}` : 'and nothing tells the agent';
    if (kind === 'default')
      return {
        message: `A call that forgets "${field}" ${isSeen ? 'is answered' : 'starts a run'} about ${quote(value)}, ${ending}.`,
        advice: `Make the default a prefill (\`firstcall fix --subjects ask\`), and have the Actor fail when it has no subject. ${SETTING_HINT}`,
      };
    const choice =
      value === undefined
        ? 'gets ordinary rows on a subject that the code chose'
        : `makes the code fall back to ${quote(value)}`;
    return {
      message: `A call with no "${field}" ${choice}, ${ending}.`,
      advice: `Require the subject and remove the fallback from the code, or say in the status message that an example was used. ${SETTING_HINT}`,
    };
  },
});
