import { isDeepStrictEqual } from 'node:util';
import { empty } from '../../probes/empty.js';
import { hostCalls } from '../../probes/host-calls.js';
import { minimal } from '../../probes/minimal.js';
import { findCall, isRefused, refuser } from '../core/calls.js';
import type { Call, Field, Severity } from '../core/report.js';
import { defineRule, type Examination } from '../core/rule.js';
import { assessHosts } from '../hosts/assess.js';
import { isObject, type JsonObject, own } from '../json/values.js';
import { listOf, quote } from '../text/words.js';

interface Sent {
  field: string;
  /** Absent for a secret. */
  value?: unknown;
}

type Effect =
  | { code: 'refused'; by: string; values: Sent[]; missing?: string }
  | { code: 'observed'; outcome: string }
  | { code: 'lost-defaults'; values: (Sent & { usual: unknown })[] };

interface Ending {
  effect: Effect;
  fields: Field[];
  severity?: Severity;
}

const OBSERVED_ENDINGS: Record<string, string> = {
  refused: 'is refused',
  failed: 'fails',
  crashed: 'crashes',
  empty: 'finds nothing',
};

/** Whether a value has all that another has. It may have more keys. */
function covers(value: unknown, part: unknown): boolean {
  if (Array.isArray(part) && Array.isArray(value))
    return value.length === part.length && part.every((item, at) => covers(value[at], item));
  if (isObject(part) && isObject(value)) return Object.keys(part).every((key) => covers(own(value, key), part[key]));
  return value === part;
}

function refusal(examination: Examination, call: Call): Ending | undefined {
  const { model, fields, allows, accepts } = examination;
  if ((call.observed && call.observed.outcome !== 'refused') || (model ? !isRefused(call) : allows(call)))
    return undefined;
  const sent = ({ listedName }: Field) => own(call.arguments, listedName);
  const blamed = fields.filter((field) => sent(field) !== undefined && !accepts(field, sent(field)));
  const missing = fields.filter((field) => field.required && sent(field) === undefined);
  const values = blamed.map((field) => ({ field: field.name, value: field.secret ? undefined : sent(field) }));
  // The server stops at its first fault, so the platform's may be among those named.
  const subject = !model ? 'The listed schema' : blamed.length > 1 ? 'Apify' : refuser(call).replace('t', 'T');
  // A field that refuses its own default is an error already.
  const isOwnFault = (field: Field) => field.declared.default !== undefined && !accepts(field, field.declared.default);
  const isKnown = blamed.length > 0 && blamed.every(isOwnFault);
  // Many servers are more lenient than their listing, and only a live call tells.
  const isCertain = model !== undefined || call.observed !== undefined;
  return {
    effect: { code: 'refused', by: subject, values, missing: missing[0]?.name },
    fields: blamed,
    severity: isKnown || !isCertain ? 'note' : undefined,
  };
}

function observedFailure(examination: Examination, call: Call): Ending | undefined {
  const outcome = call.observed?.outcome ?? '';
  const worksOtherwise = [minimal, empty].some(
    (probe) => findCall(examination, probe)?.observed?.outcome === 'succeeded',
  );
  return own(OBSERVED_ENDINGS, outcome) && worksOtherwise
    ? { effect: { code: 'observed', outcome }, fields: [] }
    : undefined;
}

/** The defaults that an Actor would have got, had the host not sent something in their place. */
function lostDefaults({ fields }: Examination, call: Call, added: JsonObject): Ending | undefined {
  const forwarded = call.predicted?.verdict === 'accepted' ? call.predicted.forwarded : undefined;
  const lost = fields.filter(
    ({ name, listedName, declared }) =>
      declared.default !== undefined &&
      own(forwarded, name) !== undefined &&
      isDeepStrictEqual(own(call.arguments, listedName), own(added, listedName)) &&
      !covers(own(forwarded, name), declared.default),
  );
  if (lost.length === 0) return undefined;
  const values = lost.map(({ name, declared }) => ({
    field: name,
    value: own(forwarded, name),
    usual: declared.default,
  }));
  return { effect: { code: 'lost-defaults', values }, fields: lost };
}

function effectInWords(effect: Effect): string {
  if (effect.code === 'observed') return `That call ${OBSERVED_ENDINGS[effect.outcome]}, though a plain one works.`;
  if (effect.code === 'lost-defaults') {
    const changes = effect.values.map(
      ({ field, value, usual }) => `${quote(value, 40)} for "${field}" (not ${quote(usual, 70)})`,
    );
    return `The Actor gets ${listOf(changes, 3)}.`;
  }
  const values = effect.values.map(
    ({ field, value }) => `${value === undefined ? 'the value' : quote(value, 30)} for "${field}"`,
  );
  return `${effect.by} refuses ${listOf(values, 4) || (effect.missing ? `a call without "${effect.missing}"` : 'the call')}.`;
}

export const hostCallFails = defineRule<{ habit: string; effect: Effect; advice: string }>({
  severity: 'warning',
  summary: 'A call, as a chosen agent host shapes it, is refused or changed.',
  *find(examination) {
    for (const { host, view } of assessHosts(examination)) {
      for (const habit of view.tool ? (host.habits ?? []) : []) {
        const call = findCall(examination, hostCalls, view.host, habit.name);
        if (!call || call.doubt) continue;
        const ending =
          refusal(examination, call) ??
          observedFailure(examination, call) ??
          lostDefaults(examination, call, habit.shape({}, examination.tool?.inputSchema ?? {}));
        if (!ending || (habit.obeysListing && !examination.allows(call))) continue;
        const { effect, fields } = ending;
        const severity = habit.isBeyondActors && examination.model ? 'note' : ending.severity;
        const at = fields[0] && ['properties', fields[0].name];
        yield { severity, host: view.host, data: { habit: habit.does, effect, advice: habit.advice }, at, call };
      }
    }
  },
  word: ({ habit, effect, advice }) => ({ message: `${habit}. ${effectInWords(effect)}`, advice }),
});
