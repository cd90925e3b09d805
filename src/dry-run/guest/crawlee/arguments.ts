import { isObject, namedError } from '../host.js';
import { isUnknown } from '../unknown.js';

const typeOf = (value: unknown) => (value === null ? 'null' : Array.isArray(value) ? 'Array' : typeof value);

export const argumentError = (message: string): Error => namedError('ArgumentError', message);

/** Refuses a value of another type, in the words of `ow`, which the SDK and Crawlee use. */
export function expectType(value: unknown, type: 'string' | 'number' | 'object' | 'array', label: string): void {
  const fits = type === 'array' ? Array.isArray(value) : type === 'object' ? isObject(value) : typeof value === type;
  if (isUnknown(value) || (fits && !Number.isNaN(value))) return;
  throw argumentError(`Expected \`${label}\` to be of type \`${type}\` but received type \`${typeOf(value)}\``);
}
