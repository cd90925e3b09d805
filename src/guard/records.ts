import { isDeepStrictEqual } from 'node:util';
import { quoteExact, stringifyExact } from '../json/exact.js';
import { isBlank, isObject, type JsonObject, own } from '../json/values.js';
import type { Redact } from '../secrets/redact.js';
import { didYouMean } from '../text/near-miss.js';
import { requestedField, type ToolPolicy } from './policy.js';

/** The forms in which a value is compared with the request: a list by its items, and text without its letter case. */
const comparable = (value: unknown): string[] =>
  [value].flat().map((item) => (typeof item === 'string' ? item.trim().toLowerCase() : stringifyExact(item)));

/** How a record is not of the kind that the policy expects, if it is not. `input` is all that the Actor got. */
export function mismatchOf(record: unknown, policy: ToolPolicy, input: JsonObject, redact: Redact): string | undefined {
  if (!isObject(record)) return 'is no object.';
  for (const [key, expected] of Object.entries(policy.expect ?? {})) {
    const value = own(record, key);
    const field = requestedField(expected);
    const wanted = field === undefined ? expected : own(input, field);
    if (field === undefined) {
      if (isDeepStrictEqual(value, wanted)) continue;
    } else {
      const isLines = own(policy.ask, field)?.lines && typeof wanted === 'string';
      const allowed = comparable(isLines ? wanted.split('\n') : wanted);
      if (isBlank(wanted) || comparable(value).some((item) => allowed.includes(item))) continue;
    }
    const why = `where ${quoteExact(redact(wanted))} was ${field === undefined ? 'expected' : 'asked for'}.`;
    return value === undefined
      ? `has no "${key}", ${why}${didYouMean(key, Object.keys(record))}`
      : `has ${quoteExact(redact(value))} as its "${key}", ${why}`;
  }
  return undefined;
}

/** How many records lost a key, and the group that it needed. */
export type Withheld = Map<string, { group: string[]; count: number }>;

/** An amount may be a number, a text such as "40k", or a range of its own. */
const isAmount = (value: unknown) => /\d/.test(stringifyExact(value));

/**
 * A record's selected keys. From a group that is not whole, every amount is withheld. So is the group's first key,
 * unless another group that is whole needs it.
 */
export function selectedFrom(
  record: JsonObject,
  { select, together = [] }: ToolPolicy,
  withheld: Withheld,
): JsonObject {
  const kept = new Map((select ?? Object.keys(record)).map((key) => [key, own(record, key)]));
  const has = (key: string) => !isBlank(kept.get(key));
  const isNeeded = (key: string) => together.some((group) => group.includes(key) && group.every(has));
  const mustGo = (key: string, at: number) => has(key) && (isAmount(kept.get(key)) || (at === 0 && !isNeeded(key)));
  const nextGroup = () => together.find((group) => !group.every(has) && group.some(mustGo));
  // A key that is withheld may leave another group incomplete.
  for (let group = nextGroup(); group; group = nextGroup()) {
    for (const key of group.filter(mustGo)) {
      kept.delete(key);
      withheld.set(key, { group, count: (withheld.get(key)?.count ?? 0) + 1 });
    }
  }
  return Object.fromEntries([...kept].filter(([, value]) => value !== undefined));
}

/** Says which selected keys no record has, and what the policy may have meant. */
export function missingSelections(records: readonly JsonObject[], { select = [] }: ToolPolicy): string[] {
  const keys = new Set(records.flatMap(Object.keys));
  const unselected = [...keys].filter((key) => !select.includes(key));
  const hintFor = (key: string) =>
    key.includes('.') ? ' Only top-level keys can be selected.' : didYouMean(key, unselected);
  return records.length === 0
    ? []
    : select.flatMap((key) =>
        keys.has(key) ? [] : `The policy selects "${key}", which no record has.${hintFor(key)}`,
      );
}
