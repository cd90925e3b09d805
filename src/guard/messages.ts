import { parseExact } from '../json/exact.js';
import { isObject, shallowJsonIn, valueAt } from '../json/values.js';

/**
 * A client's message, with the large integers in a call's arguments exact. The rest is as the SDK would read it.
 * Undefined if it is no JSON, or nests too deep.
 */
export function readMessage(text: string): unknown {
  const message = shallowJsonIn(text);
  if (message === undefined) return undefined;
  const exact = [parseExact(text)].flat();
  for (const [at, { params }] of [message]
    .flat()
    .map((one) => (isObject(one) ? one : {}))
    .entries())
    if (isObject(params) && 'arguments' in params) params.arguments = valueAt(exact[at], ['params', 'arguments']);
  return message;
}
