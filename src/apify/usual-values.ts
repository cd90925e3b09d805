import type { Schema } from '../json/schema.js';
import { withinTime } from '../system/time-limit.js';
import type { LimitKeyword } from './hidden-limits.js';

/** What a field is called, in lower-case words, and what its description says. */
export interface FieldWords {
  label: string;
  text: string;
}

type Range = readonly [least: number, most: number];

/** The range that a sensible caller keeps to, by what a number's name or title calls it. */
const NUMBERS: [RegExp, Range][] = [
  [/\bpercent(age)?\b|\bpct\b|%/, [0, 100]],
  [/\b(probability|fraction)\b/, [0, 1]],
  [/\blat(itude)?\b/, [-90, 90]],
  [/\b(lng|lon|longitude)\b/, [-180, 180]],
  [/\b(status|response) code\b/, [100, 599]],
  [/\bport\b/, [1, 65_535]],
  [/(?<!\b(per|a) )\byear\b/, [1900, 2100]],
  [/(?<!\b(per|a) )\bmonth\b/, [1, 12]],
  [/(?<!\b(per|a) )\bhour\b/, [0, 23]],
  [/\b(retry|retries|attempts)\b(?!.*\b(delay|time\w*|wait|interval)\b)/, [0, 10]],
  [/\bconcurren(cy|t)\b|\bparallel\b/, [1, 50]],
  [/\bdepth\b/, [0, 10]],
  [/\bbytes\b/, [16_384, Infinity]],
  [/\bmemory\b/, [256, 32_768]],
];
const SWITCH = /\b(enables?|disables?|whether|toggles?|on or off|true|false|yes or no)\b/i;
/** A maximum that is this large, and this many times the author's own value, is only there to catch a typing error. */
const FAR_OFF = { maximum: 10_000, times: 100 };
/** Nobody types more than this into a field of one line. */
const LINE: Range = [2, 200];
const URL_LENGTH: Range = ['https://a.co'.length, 500];

const IS_URL = /\b(urls?|links?|website)\b/;
/** The values that a sensible caller sends, by what a text's name, title or editor calls it. */
const TEXTS: [RegExp, string[]][] = [
  [IS_URL, ['https://example.com', 'https://www.example.org/a/b?c=1']],
  [/\be ?mail\b/, ['ann@example.com', 'a.b-1@mail.example.org']],
  [/\bdate(picker)?\b/, ['2030-01-15']],
  [/\b(id|(dataset|store|storage|queue) name)\b/, ['WkzbQMuFYuamGv3YF', 'my-name-1']],
];

function usualRange(keyword: LimitKeyword, declared: Schema, { label, text }: FieldWords): Range | undefined {
  if (keyword.endsWith('Length')) {
    if (IS_URL.test(label) && declared.editor !== 'textarea') return URL_LENGTH;
    return declared.editor === 'textfield' ? LINE : [LINE[0], Infinity];
  }
  if (keyword !== 'minimum' && keyword !== 'maximum') return undefined;
  if (declared.type === 'integer' && declared.maximum === 1 && SWITCH.test(`${label} ${text}`)) return [0, 1];
  const named = NUMBERS.find(([words]) => words.test(label))?.[1];
  const example = declared.default ?? declared.prefill;
  if (named || typeof example !== 'number' || example <= 0) return named;
  return [-Infinity, Math.max(FAR_OFF.maximum, example * FAR_OFF.times)];
}

/** Whether no sensible call would break a bound. */
export function isBeyondUse(keyword: LimitKeyword, limit: number, declared: Schema, words: FieldWords): boolean {
  const [least, most] = usualRange(keyword, declared, words) ?? [-Infinity, Infinity];
  return keyword.startsWith('min') ? limit <= least : limit >= most;
}

/** Whether a pattern takes whatever a sensible caller would send. */
export function takesUsualTexts(pattern: string, declared: Schema, { label }: FieldWords): boolean {
  const called = `${label} ${declared.editor}`;
  const takesAll = (texts: string[]) => withinTime(() => texts.every((text) => new RegExp(pattern).test(text)));
  try {
    return TEXTS.some(([words, texts]) => words.test(called) && takesAll(texts));
  } catch {
    // A pattern that is broken, or that runs away, has a rule of its own.
    return false;
  }
}
