import type { Schema } from '../json/schema.js';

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

/** A limit as a sentence, for a message or a description. */
export function limitInWords({ keyword, limit }: HiddenLimit): string {
  if (keyword === 'enum') return `one of ${Array.isArray(limit) ? limit.length : limit} fixed values`;
  if (keyword === 'pattern') return `a match for the pattern ${limit}`;
  const unit = keyword.endsWith('Length')
    ? ' characters'
    : keyword.endsWith('Items')
      ? ' items'
      : keyword.endsWith('Properties')
        ? ' keys'
        : '';
  return `${keyword.startsWith('min') ? 'at least' : 'at most'} ${limit}${limit === 1 ? unit.slice(0, -1) : unit}`;
}
