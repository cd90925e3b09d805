import type { Schema } from '../json/schema.js';
import { spaced } from '../text/words.js';
import { type HiddenLimit, hiddenLimits, isTighter, type LimitKeyword } from './hidden-limits.js';
import { keptDescription } from './listed-field.js';
import { type FieldWords, isBeyondUse, takesUsualTexts } from './usual-values.js';

const FORMAT_IN_WORDS =
  /\b(yyyy|hh:mm|iso[ -]?\d{3,4}|format(ted)?\b)|\b(\d+|two|three|four|five)[- ](letters?|digits?|char)/i;
const CHARACTERS_IN_WORDS =
  /\b(alphanumeric|digits|(upper|lower)[- ]?case|capital letters|must (contain only|start with))\b/i;
/** A date layout or a standard's code, whose length is fixed. */
const FIXED_LENGTH = /\b(yyyy|hh:mm|iso[ -]?\d{3,4}|alpha-?[23]|iata|icao|uuid|isbn)/i;
const DEFAULT_IN_WORDS = /\bdefault\w*\W{0,3}(is|to|of|value)?\W{0,3}[\d,.]*\d/gi;
const NUMBER_WORDS = ['zero', 'one', 'two', 'three', 'four', 'five', 'six', 'seven', 'eight', 'nine', 'ten'];
const ONE_ITEM = /\b(single|(only|exactly|just) one)\b/i;
const BOUNDS_IN_WORDS = {
  min: /\b(?:at least|min(?:imum)?(?: of| is|:)?|between) (\d+)\b|(?<![\w.-])(\d+) ?(?:to|[-–]) ?\d/gi,
  max: /\b(?:up to|at most|max(?:imum)?(?: of| is|:)?|between \d+ and) ~?(\d+)\b|(?<![\w.-])\d+ ?(?:to|[-–]) ?(\d+)\b/gi,
};
/** A number in another unit than the field's says nothing that can be compared with its bound. */
const UNIT_FOLLOWS = /^ ?(%|([kmg]i?b|k|ms|sec\w*|min\w*|hours?|days?)\b)/i;

const withPlainNumbers = (text: string) =>
  text.replace(DEFAULT_IN_WORDS, '').replace(/(?<=\d)[, _](?=\d{3}(?!\d))/g, '');

function statesNumber(text: string, limit: number): boolean {
  const word = NUMBER_WORDS[limit];
  if (word && limit > 1 && new RegExp(`\\b${word}\\b`, 'i').test(text)) return true;
  if (!/\d/.test(text)) return false;
  const numbers = withPlainNumbers(text).matchAll(/(?<![\w.])(-?\d+(?:\.\d+)?)(k\b)?/gi);
  return [...numbers].some(([, number, thousands]) => Number(number) * (thousands ? 1000 : 1) === limit);
}

/** The bounds that a text gives on the same side as a keyword, as in "up to 12" or "5-10" for a maximum. */
export function boundsInWords(text: string, keyword: LimitKeyword): number[] {
  if (!/\d/.test(text)) return [];
  const plain = withPlainNumbers(text);
  return [...plain.matchAll(BOUNDS_IN_WORDS[keyword.startsWith('min') ? 'min' : 'max'])]
    .filter((match) => !UNIT_FOLLOWS.test(plain.slice(match.index + match[0].length)))
    .map(([, worded, ranged]) => Number(worded ?? ranged));
}

function impliesBound(text: string, keyword: LimitKeyword, limit: number): boolean {
  if (statesNumber(text, limit)) return true;
  if (keyword.endsWith('Length') && FIXED_LENGTH.test(text)) return true;
  if (keyword === 'maxItems' && limit === 1 && ONE_ITEM.test(text)) return true;
  const bounds = boundsInWords(text, keyword);
  return bounds.length > 0 && bounds.every((bound) => isTighter(keyword, bound, limit));
}

/** Whether a pattern is for a URL, and the text asks for a URL of a site that the pattern names, if it names any. */
function impliesUrl(text: string, pattern: string): boolean {
  if (!/^\^?\(?https?/.test(pattern) || !/url|link/i.test(text)) return false;
  const names = pattern.replace(/https?|www|\\.|\[[^\]]*\]/g, ' ').match(/[a-z]+/gi) ?? [];
  return names.length === 0 || names.every((name) => name.length <= 3 || text.toLowerCase().includes(name));
}

function needsNoWords({ keyword, limit }: HiddenLimit, declared: Schema, words: FieldWords): boolean {
  const { text } = words;
  if (typeof limit === 'number')
    return impliesBound(text, keyword, limit) || isBeyondUse(keyword, limit, declared, words);
  if (Array.isArray(limit)) return false;
  const isImplied =
    text.includes(limit) || FORMAT_IN_WORDS.test(text) || CHARACTERS_IN_WORDS.test(text) || impliesUrl(text, limit);
  return isImplied || takesUsualTexts(limit, declared, words);
}

/**
 * The hidden limits that a sensible call could break, and that the agent cannot tell from the field's title or from
 * what is listed of its description.
 */
export function unstatedLimits(declared: Schema, listed: Schema, isRequired: boolean, name = ''): HiddenLimit[] {
  const limits = hiddenLimits(declared, listed);
  if (limits.length === 0) return limits;
  const words = {
    label: spaced(`${name} ${declared.title ?? ''} ${declared.unit ?? ''}`),
    text: `${declared.title}\n${keptDescription(declared, isRequired).text}`,
  };
  return limits.filter((limit) => !needsNoWords(limit, declared, words));
}
