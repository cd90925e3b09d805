import type { Schema } from '../json/schema.js';
import { type HiddenLimit, hiddenLimits } from './hidden-limits.js';
import { keptDescription } from './listed-field.js';

const FORMAT_IN_WORDS =
  /\b(yyyy|hh:mm|iso[ -]?\d{3,4}|format(ted)?\b)|\b(\d+|two|three|four|five)[- ](letters?|digits?|char)/i;
const DEFAULT_IN_WORDS = /\bdefault\w*\W{0,3}(is|to|of|value)?\W{0,3}[\d,.]*\d/gi;
const NUMBER_WORDS = ['zero', 'one', 'two', 'three', 'four', 'five', 'six', 'seven', 'eight', 'nine', 'ten'];

function statesNumber(text: string, limit: number): boolean {
  const word = NUMBER_WORDS[limit];
  if (word && limit > 1 && new RegExp(`\\b${word}\\b`).test(text)) return true;
  if (!/\d/.test(text)) return false;
  const numbers = text
    .replace(DEFAULT_IN_WORDS, '')
    .replace(/(?<=\d)[, _](?=\d{3}(?!\d))/g, '')
    .matchAll(/(?<![\w.])(-?\d+(?:\.\d+)?)(k\b)?/gi);
  return [...numbers].some(([, number, thousands]) => Number(number) * (thousands ? 1000 : 1) === limit);
}

/** A pattern that asks for http(s) and names no host. */
const takesAnyUrl = (pattern: string) =>
  /^\^?\(?https?/.test(pattern) && !/[a-z]/i.test(pattern.replace(/https?|\\.|\[[^\]]*\]/g, ''));

function isStated({ limit }: HiddenLimit, text: string): boolean {
  if (typeof limit === 'number') return statesNumber(text, limit);
  if (Array.isArray(limit)) return false;
  return text.includes(limit) || FORMAT_IN_WORDS.test(text) || (takesAnyUrl(limit) && /url|link/i.test(text));
}

/** The hidden limits that the agent cannot read in the field's title, or in what is listed of its description. */
export function unstatedLimits(declared: Schema, listed: Schema, isRequired: boolean): HiddenLimit[] {
  const limits = hiddenLimits(declared, listed);
  if (limits.length === 0) return limits;
  const text = `${declared.title}\n${keptDescription(declared, isRequired).text}`;
  return limits.filter((limit) => !isStated(limit, text));
}
