import { isDeepStrictEqual } from 'node:util';
import type { Assertion, Capture } from '../../core/settings.js';
import { compileValidator, SchemaFault } from '../../json/validator.js';
import { fromPointer, isObject, type JsonObject, mapValues, valueAt } from '../../json/values.js';
import { secretsInValue } from '../../secrets/find.js';
import { UserError } from '../../system/errors.js';
import { withinTime } from '../../system/time-limit.js';
import { dataOf, textOf } from '../results/content.js';

const REFERENCE = /\{\{([^{}"]+)\}\}/g;

function mapLeaves<T>(value: T, change: (leaf: unknown) => unknown): T {
  if (Array.isArray(value)) return value.map((item) => mapLeaves(item, change)) as T;
  return (isObject(value) ? mapValues(value, (inner) => mapLeaves(inner, change)) : change(value)) as T;
}

const spelled = (value: unknown) => (typeof value === 'string' ? value : JSON.stringify(value));

function taken(result: JsonObject, capture: Capture): unknown {
  if (typeof capture === 'string') return valueAt(dataOf(result), fromPointer(capture));
  const match = withinTime(() => new RegExp(capture.pattern).exec(textOf(result)));
  return match?.[1] ?? match?.[0];
}

/** The values that the config captures from results, for its later calls and samples. */
export class Captures {
  private readonly values = new Map<string, unknown>();
  private readonly replaced = new Map<unknown, unknown>();

  /** `declared` has every name that the config captures. Any other "{{name}}" is plain text, such as a template. */
  constructor(private readonly declared: ReadonlySet<string>) {}

  get secrets(): string[] {
    return secretsInValue(Object.fromEntries(this.values));
  }

  /** Gives what was not there to be captured. `isRepeat` is for a set-up call that is made again in a new session. */
  take(result: JsonObject, wanted: Record<string, Capture> = {}, isRepeat = false): string | undefined {
    for (const [name, capture] of Object.entries(wanted)) {
      const value = taken(result, capture);
      if (value === undefined) return `it has nothing to capture as "${name}" at ${JSON.stringify(capture)}`;
      const earlier = this.values.get(name);
      if (isRepeat && !isDeepStrictEqual(earlier, value)) {
        for (const [first, latest] of this.replaced) if (latest === earlier) this.replaced.set(first, value);
        this.replaced.set(earlier, value);
      }
      this.values.set(name, value);
    }
    return undefined;
  }

  /** The names that a value uses and no call has captured yet. */
  missingIn(value: unknown): string[] {
    const names = Array.from(JSON.stringify(value ?? '').matchAll(REFERENCE), ([, name = '']) => name);
    return [...new Set(names)].filter((name) => this.declared.has(name) && !this.values.has(name));
  }

  /** A text that is one reference becomes the value itself, so a number stays a number. */
  fill<T>(value: T): T {
    return mapLeaves(value, (leaf) => {
      if (typeof leaf !== 'string') return leaf;
      const whole = /^\{\{(.+)\}\}$/.exec(leaf)?.[1] ?? '';
      if (this.values.has(whole)) return this.values.get(whole);
      return leaf.replace(REFERENCE, (text, name) => (this.values.has(name) ? spelled(this.values.get(name)) : text));
    });
  }

  /** Arguments that were planned in an earlier session, with the ids of this one. */
  refresh<T>(args: T): T {
    return mapLeaves(args, (leaf) => (typeof leaf === 'string' ? this.replaced.get(leaf) : undefined) ?? leaf);
  }
}

/** How a result misses what the config asserts of it. */
export function failedAssertion(
  result: JsonObject,
  { contains, equals = {}, schema }: Assertion = {},
): string | undefined {
  const data = dataOf(result);
  const texts = [textOf(result), JSON.stringify(result.structuredContent ?? '')];
  if (contains !== undefined && !texts.some((text) => text.includes(spelled(contains))))
    return `it does not contain ${JSON.stringify(contains)}`;
  for (const [pointer, expected] of Object.entries(equals)) {
    const found = valueAt(data, fromPointer(pointer));
    if (!isDeepStrictEqual(found, expected))
      return `"${pointer}" should be ${JSON.stringify(expected)}, and is ${JSON.stringify(found) ?? 'missing'}`;
  }
  try {
    const fault = schema && compileValidator(schema)(data ?? textOf(result));
    return fault && `it breaks the schema (${fault})`;
  } catch (error) {
    if (error instanceof SchemaFault) throw new UserError(`An assertion's schema is not valid: ${error.message}.`);
    throw error;
  }
}
