import type { Break, Change, ValuePath } from '../core/breaks.js';
import type { Call } from '../core/report.js';
import type { Examination } from '../core/rule.js';
import { predictCall } from '../engine/plan.js';
import type { JsonObject } from '../json/values.js';

/** The name that the proofs have in a report, where a probe's would be. */
const PROOF = { name: 'worked-before' };

export const callOf = ({ model }: Examination, args: JsonObject): Call =>
  predictCall(PROOF, { arguments: args }, model);

export function breakOf(now: Examination, change: Change, path: ValuePath, args: JsonObject): Break {
  const isInput = !change.kind.startsWith('output') && path.length > 0;
  const field = isInput
    ? (now.fields.find(({ listedName }) => listedName === path[0])?.name ?? String(path[0]))
    : undefined;
  const variant = [change.kind, ...path.slice(isInput ? 1 : 0)].join('.');
  const call = predictCall(PROOF, { field, variant, arguments: args }, now.model);
  return { data: { ...change, path, arguments: args }, field, call };
}
