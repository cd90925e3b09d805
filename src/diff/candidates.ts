import type { Schema } from '../json/schema.js';
import { matchEach, textFromPattern } from '../synthesis/patterns.js';
import { EXAMPLE_URL } from '../synthesis/scalars.js';
import { choicesOf, type Shape } from './shapes.js';

export const LONGEST = { text: 2 ** 20, list: 5000 };
const BOUNDS = ['maximum', 'minimum', 'exclusiveMaximum', 'exclusiveMinimum'];
const TEXTS = ['example', 'Example text', '12345', EXAMPLE_URL, '2030-01-15', '3 days'];
const CHARACTERS = [...Array.from({ length: 95 }, (_, n) => String.fromCharCode(32 + n)), 'é', 'я', '中', '\n'];
const PATTERN_VARIANTS = 48;
const MOST_TEXTS = 40;

const numbersUnder = (schemas: readonly Schema[], keywords: readonly string[]): number[] =>
  schemas.flatMap((schema) => keywords.map((keyword) => schema[keyword])).filter((value) => typeof value === 'number');

/** The sizes on and beside each bound of either version, the old version's own bounds first. */
export function sizesNear(schemas: readonly Schema[], unit: string, longest: number): number[] {
  const bounds = numbersUnder(schemas, [`max${unit}`, `min${unit}`]);
  const sizes = [...bounds, ...bounds.flatMap((bound) => [bound + 1, bound - 1]), 1, 2, 0];
  return [...new Set(sizes)].filter((size) => size >= 0 && size <= longest);
}

/** How many values it takes to find one that a new list of choices lacks. */
const pastChoices = (after: readonly Shape[]) => new Set(after.flatMap((shape) => choicesOf(shape) ?? [])).size + 2;

function numbers(shape: Shape, after: readonly Shape[]): number[] {
  const bounds = numbersUnder([shape, ...after], BOUNDS);
  const [step = 1] = numbersUnder([shape], ['multipleOf']);
  const [start = 0] = numbersUnder([shape], ['minimum', 'exclusiveMinimum']);
  const run = Array.from({ length: pastChoices(after) + 2 }, (_, n) => start + n * step);
  const marks = [...bounds, 1, 0, ...run, 1e9, -1e9];
  const whole = marks.flatMap((mark) => [0, 1, -1, 2, -2].map((steps) => (Math.round(mark / step) + steps) * step));
  if (shape.type === 'integer') return [...bounds, ...whole];
  const sorted = [...bounds].sort((a, b) => a - b);
  const between = sorted.slice(1).map((bound, at) => (bound + (sorted[at] ?? 0)) / 2);
  return [...bounds, ...whole, ...between, ...marks.flatMap((mark) => [mark + 0.5, mark - 0.5, mark + 0.001])];
}

/** A text of another length, made by repeating or cutting at its end, its middle or its start. */
function resized(text: string, length: number): string[] {
  const gap = length - text.length;
  return [text.length - 1, text.length >> 1, 0].map((at) =>
    gap >= 0
      ? text.slice(0, at) + (text[at] ?? 'x').repeat(gap) + text.slice(at)
      : text.slice(0, Math.min(at, length)) + text.slice(Math.min(at, length) - gap),
  );
}

/** A text with one character replaced or added, at each of its first places and at its end. */
function mutated(text: string): string[] {
  const places = new Set([text.length, text.length - 1, ...Array(Math.min(text.length, 12)).keys()]);
  const rows = [...places].map((at) => {
    const [before, after] = [text.slice(0, at), text.slice(at + 1)];
    return CHARACTERS.map((mark) => before + mark + after);
  });
  // flat() takes several times as long.
  return ([] as string[]).concat(...rows);
}

function matching(pattern: string | undefined, texts: string[], isWanted = true): string[] {
  const matches = pattern === undefined || texts.length === 0 ? undefined : matchEach(pattern, texts);
  return matches ? texts.filter((_, at) => matches[at] === isWanted) : texts;
}

function texts(shape: Shape, after: readonly Shape[], known: readonly unknown[]): string[] {
  const { pattern, minLength = 0, maxLength = Infinity } = shape;
  const fitting = (all: string[]) => {
    const sized = [...new Set(all)].filter(({ length }) => length >= minLength && length <= maxLength);
    return matching(pattern, sized);
  };
  const generated = Array.from({ length: pattern ? PATTERN_VARIANTS : 0 }, (_, n) => textFromPattern(pattern ?? '', n));
  const raw = [...known, ...TEXTS, ...generated].filter((text) => typeof text === 'string');
  const seeds = [...new Set([...fitting(raw), ...raw])];
  const patterns = new Set(after.flatMap((other) => (other.pattern === pattern ? [] : (other.pattern ?? []))));
  // A pattern can bound a length too, as `{1,20}` does.
  const counts = [...patterns].flatMap((each) => each.match(/\d+(?=[,}])/g) ?? []).map(Number);
  const lengths = sizesNear(
    [shape, ...after, ...counts.map((count) => ({ maxLength: count }))],
    'Length',
    LONGEST.text,
  );
  const ofEachLength = [...lengths, ...(patterns.size > 0 ? [300] : [])].flatMap((length) =>
    fitting(seeds.slice(0, length > 1000 ? 3 : 12).flatMap((seed) => resized(seed, length))).slice(0, 2),
  );
  const plain = [...fitting(raw).slice(0, MOST_TEXTS), ...ofEachLength];
  const isRestricted = after.some((other) => choicesOf(other) || (other.format && other.format !== shape.format));
  if (patterns.size === 0 && !isRestricted) return plain;

  const short = plain.filter(({ length }) => length < 100);
  const odd = raw.concat(...[...new Set([...short.slice(0, 6), ...short.slice(-3)])].map(mutated));
  const unmatched = [...patterns].flatMap((each) => fitting(matching(each, odd, false)).slice(0, MOST_TEXTS));
  return [...plain, ...unmatched, ...(isRestricted ? fitting(odd).slice(0, pastChoices(after) + MOST_TEXTS) : [])];
}

/**
 * Values that an old shape probably takes and that the new shapes may not, the most natural first. `known` are the
 * author's own. Nothing here is a verdict: both versions' validators judge each value.
 */
export function candidatesFor(shape: Shape, after: readonly Shape[], known: readonly unknown[]): unknown[] {
  const choices = choicesOf(shape);
  if (choices) return choices;
  if (shape.type === 'null') return [null];
  if (shape.type === 'boolean') return [true, false];
  return [...new Set([...known, ...(shape.type === 'string' ? texts(shape, after, known) : numbers(shape, after))])];
}
