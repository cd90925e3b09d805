import type { Schema } from '../json/schema.js';
import { plural } from '../text/words.js';

export type LimitKeyword =
  | 'minimum'
  | 'maximum'
  | 'minLength'
  | 'maxLength'
  | 'minItems'
  | 'maxItems'
  | 'minProperties'
  | 'maxProperties'
  | 'pattern'
  | 'enum';

/** A constraint that the platform enforces and the listed schema lacks. */
export interface HiddenLimit {
  keyword: LimitKeyword;
  limit: number | string | unknown[];
}

/** For each bound, whether any real call could break it. */
const BREAKABLE: [LimitKeyword, (limit: number) => boolean][] = [
  ['minimum', (limit) => limit > 1 || limit < -1],
  ['maximum', (limit) => limit < 999_999],
  ['minLength', (limit) => limit > 1 && limit <= 10_000],
  ['maxLength', (limit) => limit < 10_000],
  ['minItems', (limit) => limit > 1 && limit <= 1000],
  ['maxItems', (limit) => limit < 1000],
  ['minProperties', (limit) => limit > 1 && limit <= 1000],
  ['maxProperties', (limit) => limit < 1000],
];

export function hiddenLimits(declared: Schema, listed: Schema): HiddenLimit[] {
  const limits: HiddenLimit[] = [];
  for (const [keyword, isBreakable] of BREAKABLE) {
    const limit = declared[keyword];
    if (typeof limit === 'number' && isBreakable(limit)) limits.push({ keyword, limit });
  }
  if (typeof declared.pattern === 'string') limits.push({ keyword: 'pattern', limit: declared.pattern });
  const dropped = (listed.enum ? undefined : declared.enum) ?? (listed.items?.enum ? undefined : declared.items?.enum);
  if (dropped?.some((value) => value !== '')) limits.push({ keyword: 'enum', limit: dropped });
  return limits;
}

type Bound = HiddenLimit & { limit: number };

export const isBound = (hidden: HiddenLimit): hidden is Bound => typeof hidden.limit === 'number';

export const isTighter = (keyword: LimitKeyword, bound: number, other: number): boolean =>
  keyword.startsWith('min') ? bound > other : bound < other;

/** The keywords of the lower and the upper bound that a keyword is one of. */
export function pairOf(keyword: LimitKeyword): [lower: LimitKeyword, upper: LimitKeyword] {
  const measure = keyword.slice('min'.length);
  return [`min${measure}`, `max${measure}`] as [LimitKeyword, LimitKeyword];
}

const UNITS: Partial<Record<LimitKeyword, string>> = { minLength: 'character', minItems: 'item', minProperties: 'key' };

/** "at most 200", "1 to 50 items" or "exactly 2 characters". */
export function rangeInWords(keyword: LimitKeyword, lower: number | undefined, upper: number | undefined): string {
  const unit = UNITS[pairOf(keyword)[0]];
  const last = upper ?? lower ?? 0;
  const opening =
    upper === undefined ? 'at least' : lower === undefined ? 'at most' : lower === upper ? 'exactly' : `${lower} to`;
  return `${opening} ${unit ? plural(last, unit) : last}`;
}

/** Limits as the end of "must be". The two ends of a range make one phrase. */
export function limitsInWords(limits: readonly HiddenLimit[]): string[] {
  const boundOf = (wanted: LimitKeyword) => limits.filter(isBound).find(({ keyword }) => keyword === wanted)?.limit;
  const phrases = limits.map(({ keyword, limit }) => {
    if (keyword === 'enum') return `one of ${Array.isArray(limit) ? limit.length : limit} fixed values`;
    if (keyword === 'pattern') return `a match for the pattern ${limit}`;
    const [lower, upper] = pairOf(keyword).map(boundOf);
    return rangeInWords(keyword, lower, upper);
  });
  return [...new Set(phrases)];
}

export const limitInWords = (limit: HiddenLimit): string => limitsInWords([limit]).join('');
