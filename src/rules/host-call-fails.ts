import { isDeepStrictEqual } from 'node:util';
import { empty } from '../../probes/empty.js';
import { hostCalls } from '../../probes/host-calls.js';
import { minimal } from '../../probes/minimal.js';
import { findCall, isRefused, refuser } from '../core/calls.js';
import type { Call, Field } from '../core/report.js';
import type { Examination, Rule, RuleFinding } from '../core/rule.js';
import { assessHosts } from '../hosts/assess.js';
import { isObject, type JsonObject, own } from '../json/values.js';
import { listOf, quote } from '../text/words.js';

type Ending = Pick<RuleFinding, 'message' | 'severity'> & { fields: Field[] };

const OBSERVED_ENDINGS: Record<string, string> = { refused: 'is refused', failed: 'fails', empty: 'finds nothing' };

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
  const values = blamed.map((field) => `${field.secret ? 'the value' : quote(sent(field), 30)} for "${field.name}"`);
  const what = listOf(values, 4) || (missing[0] ? `a call without "${missing[0].name}"` : 'the call');
  // The server stops at its first fault, so the platform's may be among those named.
  const subject = !model ? 'The listed schema' : blamed.length > 1 ? 'Apify' : refuser(call).replace('t', 'T');
  // A field that refuses its own default is an error already.
  const isOwnFault = (field: Field) => field.declared.default !== undefined && !accepts(field, field.declared.default);
  const isKnown = blamed.length > 0 && blamed.every(isOwnFault);
  // Many servers are more lenient than their listing, and only a live call tells.
  const isCertain = model !== undefined || call.observed !== undefined;
  return {
    message: `${subject} refuses ${what}.`,
    fields: blamed,
    severity: isKnown || !isCertain ? 'note' : undefined,
  };
}

function observedFailure(examination: Examination, call: Call): Ending | undefined {
  const ending = own(OBSERVED_ENDINGS, call.observed?.outcome ?? '');
  const worksOtherwise = [minimal, empty].some(
    (probe) => findCall(examination, probe)?.observed?.outcome === 'succeeded',
  );
  return ending && worksOtherwise
    ? { message: `That call ${ending}, though a plain one works.`, fields: [] }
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
  const changes = lost.map(
    ({ name, declared }) => `${quote(own(forwarded, name), 40)} for "${name}" (not ${quote(declared.default, 70)})`,
  );
  return { message: `The Actor gets ${listOf(changes, 3)}.`, fields: lost };
}

export const hostCallFails: Rule = {
  severity: 'warning',
  summary: 'A call, as a chosen agent host shapes it, is refused or changed.',
  *find(examination) {
    for (const { host, view } of assessHosts(examination)) {
      for (const habit of view.tool ? (host.habits ?? []) : []) {
        const call = findCall(examination, hostCalls, view.host, habit.name);
        if (!call || call.undetermined) continue;
        const ending =
          refusal(examination, call) ??
          observedFailure(examination, call) ??
          lostDefaults(examination, call, habit.shape({}, examination.tool?.inputSchema ?? {}));
        if (!ending || (habit.obeysListing && !examination.allows(call))) continue;
        const { message, fields } = ending;
        const severity = habit.isBeyondActors && examination.model ? 'note' : ending.severity;
        const at = fields[0] && ['properties', fields[0].name];
        yield { severity, host: view.host, message: `${habit.does}. ${message}`, advice: habit.advice, at, call };
      }
    }
  },
};
