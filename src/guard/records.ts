import { isDeepStrictEqual } from 'node:util';
import { isBlank, isObject, type JsonObject, own } from '../json/values.js';
import type { Redact } from '../secrets/redact.js';
import { quote } from '../text/words.js';
import type { ToolPolicy } from './policy.js';

/** How a record is not of the kind that the policy expects, if it is not. */
export function mismatchOf(record: unknown, { expect = {} }: ToolPolicy, redact: Redact): string | undefined {
  if (!isObject(record)) return 'is no object';
  for (const [key, expected] of Object.entries(expect)) {
    const value = own(record, key);
    if (!isDeepStrictEqual(value, expected))
      return `has ${quote(redact(value))} as its "${key}", where ${quote(expected)} was expected`;
  }
  return undefined;
}

/** A record's selected fields, less each that lacks a companion. `withheld` counts those, by group. */
export function narrowed(
  record: JsonObject,
  { select, together = [] }: ToolPolicy,
  withheld: Map<string[], number>,
): JsonObject {
  const kept = new Map((select ?? Object.keys(record)).map((key) => [key, own(record, key)]));
  const isAlone = ([first = '', ...rest]: string[]) =>
    !isBlank(kept.get(first)) && rest.some((key) => isBlank(kept.get(key)));
  // A field that is withheld may be another's companion.
  for (let group = together.find(isAlone); group; group = together.find(isAlone)) {
    kept.delete(group[0] ?? '');
    withheld.set(group, (withheld.get(group) ?? 0) + 1);
  }
  return Object.fromEntries([...kept].filter(([, value]) => value !== undefined));
}
