import RandExp from 'randexp';
import { Undetermined } from '../system/errors.js';
import { remembered } from '../system/remembered.js';
import { quickLength, withinTime } from '../system/time-limit.js';

const LONGEST_TEXT = 100_000;

/** Text that probably matches a pattern: lookarounds are not honoured. The same for the same variant. */
export function textFromPattern(pattern: string, variant = 0): string | undefined {
  try {
    // Only the syntax is parsed here, and randexp knows no Unicode classes.
    const generator = new RandExp(pattern.replace(/\\p\{N\w*\}/g, '\\d').replace(/\\p\{\w+\}/g, '\\w'));
    let [state, draws] = [variant + 1, 0];
    generator.max = 4 + variant * 4;
    generator.randInt = (from, to) => {
      if (to > LONGEST_TEXT || ++draws > LONGEST_TEXT) throw new RangeError('too long');
      state = (state * 48_271) % 2_147_483_647;
      return from + (state % (to - from + 1));
    };
    // Every class is cut down to this range. Small letters and digits read best, but `[A-Z]` and `[а-я]` need more.
    if (variant % 2 === 0) generator.defaultRange.subtract(32, 47).subtract(58, 96).subtract(123, 126);
    else if (variant % 4 === 3) generator.defaultRange.add(0xc0, 0xd7ff);
    return generator.gen();
  } catch {
    return undefined;
  }
}

/** Which of the texts match. Undefined if the pattern is broken or runs away. */
export function matchEach(pattern: string, texts: readonly string[]): boolean[] | undefined {
  try {
    const expression = new RegExp(pattern);
    const quick = quickLength(pattern);
    const match = () => texts.map((text) => expression.test(text));
    return texts.every(({ length }) => length <= quick) ? match() : withinTime(match);
  } catch (error) {
    if (error instanceof Undetermined || error instanceof SyntaxError) return undefined;
    throw error;
  }
}

const PLAUSIBLE_TEXTS = ['Example text', 'example', 'https://example.com/', '12345'];

/** Ordinary text that the pattern refuses. There is none for a pattern that only forbids blanks. */
export const textMissing = remembered(
  (pattern) => PLAUSIBLE_TEXTS[matchEach(pattern, PLAUSIBLE_TEXTS)?.indexOf(false) ?? -1],
);

/** Whether some short text makes the pattern backtrack without end. Tries long runs of what it matches, then a miss. */
export const runsAway = remembered((pattern) => {
  if (!/\)[*+{]/.test(pattern)) return false;
  try {
    new RegExp(pattern);
  } catch {
    return false;
  }
  const matching = (textFromPattern(pattern) ?? '').slice(0, 60);
  const stretched = [...matching].map((character, at) => matching.slice(0, at) + character.repeat(60));
  const texts = [
    ...stretched,
    matching.repeat(30).slice(0, 200),
    ...['a', 'A', '1', ' '].map((filler) => matching + filler.repeat(60)),
  ];
  return !matchEach(
    pattern,
    texts.map((text) => `${text}\0\n!`),
  );
});
