import type { Schema } from '../json/schema.js';
import { type HiddenLimit, hiddenLimits } from './hidden-limits.js';
import { keptDescription } from './listed-field.js';

const FORMAT_IN_WORDS =
  /\b(yyyy|hh:mm|iso[ -]?\d{3,4}|format(ted)?\b)|\b(\d+|two|three|four|five)[- ](letters?|digits?|char)/i;
const ANY_URL = /^\^?\(?https?(s\?|\??):(\\?\/){2}\)?(\.[*+]|\\S[*+]|\[\^\\s\][*+])?\$?$/;
const DEFAULT_IN_WORDS = /\bdefault\w*\W{0,3}(is|to|of|value)?\W{0,3}[\d,.]*\d/gi;

function numbersIn(text: string): number[] {
  const numbers = text
    .replace(/(?<=\d)[, _](?=\d{3}\b)/g, '')
    .matchAll(/(?<![\w.])-?\d+(\.\d+)?(k\b)?|(?<=\d-)\d+(\.\d+)?/gi);
  return Array.from(numbers, ([number, , thousands]) => Number.parseFloat(number) * (thousands ? 1000 : 1));
}

function isStated({ limit }: HiddenLimit, text: string): boolean {
  if (typeof limit === 'number')
    return /\d/.test(text) && numbersIn(text.replace(DEFAULT_IN_WORDS, '')).includes(limit);
  if (Array.isArray(limit)) return false;
  return text.includes(limit) || FORMAT_IN_WORDS.test(text) || (ANY_URL.test(limit) && /url|link/i.test(text));
}

/** The hidden limits that the agent cannot read in the field's title, or in what is listed of its description. */
export function unstatedLimits(declared: Schema, listed: Schema, isRequired: boolean): HiddenLimit[] {
  const limits = hiddenLimits(declared, listed);
  if (limits.length === 0) return limits;
  const text = `${declared.title}\n${keptDescription(declared, isRequired).text}`;
  return limits.filter((limit) => !isStated(limit, text));
}
