import { base } from '../../probes/base.js';
import { findCall, getsFar, isAccepted, type ObservedCall, sizeOf } from '../core/calls.js';
import type { Call, Field } from '../core/report.js';
import { hasSameTrace, holdsWords, mentions, traceOf } from '../core/traces.js';
import { type JsonObject, own, without } from '../json/values.js';
import { distinctBy, subjectsSent } from '../rules/observed/answers.js';
import { listedDescription, refersTo } from '../rules/observed/descriptions.js';
import type { Checked } from './repair.js';

/** A choice with more values than this picks a country or a category, and not a way of working. */
const MOST_MODES = 20;
const NO_VALUE = /\b(undefined|null|NaN)\b/g;

function modesOf({ declared }: Field): unknown[] {
  if (declared.type === 'boolean') return [!declared.default];
  const modes = declared.enum ?? declared.items?.enum?.map((choice) => [choice]) ?? [];
  return modes.length > MOST_MODES ? [] : modes;
}

/** For code that was not seen: a choice that, by the descriptions, decides whether a field is used. */
export const modeBehind = ({ examination: { fields } }: Checked, field: Field): Field | undefined =>
  fields.find(
    (other) =>
      other !== field &&
      modesOf(other).length > 0 &&
      (refersTo(field, other) ||
        (other.declared.enum && /\b(mode|operation|action)s?\b/i.test(`${other.name} ${other.declared.title}`)) ||
        modesOf(other).some(
          (mode) => typeof mode === 'string' && holdsWords(listedDescription(field), `${mode} mode`),
        )),
  );

/** The minimal call and the control, each without a field. */
export const usualCallsWithout = ({ examination }: Checked, { listedName }: Field): JsonObject[] =>
  [findCall(examination, base), examination.execution?.control].map((call) =>
    without(call?.arguments ?? {}, listedName),
  );

/** What the code does without a field: in the calls of the dry run, and in each mode of the usual calls. */
export async function callsWithout(checked: Checked, field: Field): Promise<Call[]> {
  const { examination, send } = checked;
  const { calls, fields } = examination;
  const made = [...calls.values()].filter((call) => call.invited && call.observed && call.route === 'tool');
  const starts = usualCallsWithout(checked, field);
  const inModes = fields
    .filter((other) => other !== field)
    .flatMap((other) =>
      modesOf(other).flatMap((mode) => starts.map((args) => ({ ...args, [other.listedName]: mode }))),
    );
  const lacking = made.map((call) => call.arguments ?? {}).filter((args) => own(args, field.listedName) === undefined);
  const all = distinctBy<JsonObject>([...starts, ...lacking, ...inModes], (args) => JSON.stringify(args));
  return (await Promise.all(all.map((args) => send(args)))).filter(isAccepted).sort((a, b) => sizeOf(a) - sizeOf(b));
}

/** Whether a call works only because it is answered about an example. These are what `ask` is meant to refuse. */
export function livesOnExample({ examination }: Checked, call: ObservedCall, example: unknown): boolean {
  const least = findCall(examination, base);
  if (!getsFar(least) || subjectsSent(examination, call).length > 0) return false;
  return hasSameTrace(least.observed, call.observed) || mentions(call.observed, example);
}

const holesIn = ({ observed }: ObservedCall) =>
  traceOf(observed).flatMap(({ text }) => text.match(NO_VALUE) ?? []).length;

/** Whether a working call still works once a field has no default, and sends no "undefined" in its place. */
export async function doesWithoutDefault({ send }: Checked, call: ObservedCall, field: Field): Promise<boolean> {
  const bare = await send(call.arguments ?? {}, field.name);
  return getsFar(bare) && holesIn(bare) <= holesIn(call);
}
