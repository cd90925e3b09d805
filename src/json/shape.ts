import type { z } from 'zod';
import { didYouMean } from '../text/near-miss.js';
import { quote } from '../text/words.js';
import { FileError, type JsonDocument, locator } from './document.js';
import { isObject, type JsonPath, valueAt } from './values.js';

/** The keys that a Zod schema allows at a path. */
function keysAt(shape: z.core.$ZodType, path: JsonPath): string[] {
  const definition = (shape as z.core.$ZodTypes)._zod.def;
  const [step, ...rest] = path;
  if ('innerType' in definition) return keysAt(definition.innerType, path);
  if (definition.type === 'array') return keysAt(definition.element, rest);
  if (definition.type === 'union') return definition.options.flatMap((option) => keysAt(option, path));
  if (definition.type === 'record') {
    return step === undefined
      ? [...(definition.keyType._zod.values ?? [])].map(String)
      : keysAt(definition.valueType, rest);
  }
  if (definition.type !== 'object') return [];
  if (step === undefined) return Object.keys(definition.shape);
  const inner = definition.shape[step];
  return inner ? keysAt(inner, rest) : [];
}

/** An error that points at one value of a document. */
export function errorAt(document: JsonDocument, path: JsonPath, reason: string): FileError {
  return new FileError(document.file, reason, locator(document)(path));
}

/**
 * Checks a user's file, or its value at `at`, against a format.
 * The error names the place, and the near miss of a misspelled key.
 */
export function conform<Shape extends z.ZodType>(
  document: JsonDocument,
  shape: Shape,
  at: JsonPath = [],
): z.output<Shape> {
  const result = shape.safeParse(valueAt(document.value, at));
  if (result.success) return result.data;

  const version = isObject(document.value) ? document.value.formatVersion : undefined;
  const { issues } = result.error;
  if (Number.isInteger(version) && issues.some(({ path }) => path[0] === 'formatVersion')) {
    throw errorAt(document, ['formatVersion'], `this release cannot read format version ${version}; upgrade firstcall`);
  }
  // A misspelled key also makes the right one look missing, so it goes first.
  const issue = issues.find(({ code }) => code === 'unrecognized_keys' || code === 'invalid_key') ?? issues[0];
  const path = [...at, ...(issue?.path ?? [])] as JsonPath;
  if (issue?.code === 'unrecognized_keys' || issue?.code === 'invalid_key') {
    const keyPath = issue.code === 'invalid_key' ? path : [...path, ...issue.keys.slice(0, 1)];
    const key = String(keyPath.at(-1));
    throw errorAt(
      document,
      keyPath,
      `unknown key "${key}".${didYouMean(key, keysAt(shape, keyPath.slice(at.length, -1)))}`,
    );
  }
  const subject = path.length > 0 ? `"${path.join('.')}"` : 'the file';
  const value = valueAt(document.value, path);
  const choices = issue?.code === 'invalid_value' ? issue.values.filter((choice) => typeof choice === 'string') : [];
  const hint = typeof value === 'string' && !choices.includes(value) ? didYouMean(value, choices) : '';
  if (hint) throw errorAt(document, path, `${subject} cannot be ${quote(value)}.${hint}`);
  const cause =
    value === undefined ? 'is missing' : `is wrong: ${issue?.message.replace(/^Invalid (input|option): /, '')}`;
  throw errorAt(document, path, `${subject} ${cause}`);
}
