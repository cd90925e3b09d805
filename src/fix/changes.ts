import { isDeepStrictEqual } from 'node:util';
import type { ActorModel, Prediction, Verdict } from '../apify/model.js';
import type { Call } from '../core/report.js';
import type { Examination } from '../core/rule.js';
import { type JsonObject, own } from '../json/values.js';
import { configuredSecrets } from '../secrets/fields.js';
import { redactor } from '../secrets/redact.js';
import { Undetermined } from '../system/errors.js';

/** A call that ends otherwise after the repairs. */
export interface CallChange {
  id: string;
  arguments?: JsonObject;
  before: Verdict;
  after: Verdict;
  /** For a call that is accepted both times: what the Actor receives differently. */
  inputs: { field: string; before?: unknown; after?: unknown }[];
}

function traced(model: ActorModel | undefined, call: Call): Prediction | undefined {
  try {
    return model?.trace(call.arguments, call.route);
  } catch (error) {
    if (error instanceof Undetermined) return undefined;
    throw error;
  }
}

function changeOf(
  { id, arguments: args }: Call,
  before: Prediction | undefined,
  after: Prediction | undefined,
): CallChange[] {
  if (!before || !after) return [];
  const names = before.input && after.input ? Object.keys({ ...before.input, ...after.input }) : [];
  const inputs = names
    .map((field) => ({ field, before: own(before.input, field), after: own(after.input, field) }))
    .filter((input) => input.before !== input.after && !isDeepStrictEqual(input.before, input.after));
  return before.verdict === after.verdict && inputs.length === 0
    ? []
    : [{ id, arguments: args, before: before.verdict, after: after.verdict, inputs }];
}

/** Sends the probes' calls for the old schema and for the new one through both. */
export function changedCalls(before: Examination, after: Examination): CallChange[] {
  // An id stands for one call: the old schema's, where both have it.
  const distinct = new Map<string, Call>();
  for (const call of [...before.calls.values(), ...after.calls.values()]) {
    if (call.predicted && call.probe !== 'prefill' && !distinct.has(call.id)) distinct.set(call.id, call);
  }
  const changes = [...distinct.values()].flatMap((call) =>
    changeOf(call, traced(before.model, call), traced(after.model, call)),
  );

  // The daily test sends each schema's own form.
  const [oldForm, newForm] = [before.calls.get('prefill'), after.calls.get('prefill')];
  const daily =
    oldForm && newForm ? changeOf(newForm, traced(before.model, oldForm), traced(after.model, newForm)) : [];
  const redact = redactor(configuredSecrets(before) ?? []);
  return [...daily, ...changes].map((change) => ({
    ...change,
    arguments: redact(change.arguments),
    inputs: change.inputs.map((input) => ({ ...redact(input), field: input.field })),
  }));
}
