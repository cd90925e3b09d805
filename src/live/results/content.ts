import { isObject, type JsonObject, shallowJsonIn } from '../../json/values.js';
import { spaced } from '../../text/words.js';

const BOOKKEEPING =
  /\b(status|ok|success|count|total|page|limit|offset|cursor|next|more|token|truncated|incomplete results|object|type|took|query|message|note|notice|reason)$/;

/** Whether a key says how a call went, and holds none of its answer. */
export const isBookkeeping = (key: string): boolean => BOOKKEEPING.test(spaced(key));

export const blocksOf = ({ content }: JsonObject): JsonObject[] =>
  Array.isArray(content) ? content.filter(isObject) : [];

export const textsOf = (result: JsonObject): string[] =>
  blocksOf(result).flatMap(({ text }) => (typeof text === 'string' ? [text] : []));

export const textOf = (result: JsonObject): string => textsOf(result).join('\n').trim();

export const wordsIn = (text: string): string[] => text.toLowerCase().match(/[\p{L}\d]{2,}/gu) ?? [];

/** The JSON in a result's text. Python's SDK sends a list as one block for each item. */
export function jsonInText(result: JsonObject): unknown {
  const values = textsOf(result).map(shallowJsonIn);
  if (values.length < 2) return values[0];
  return values.every(isObject) ? values : values.find((value) => typeof value === 'object' && value !== null);
}

/** A result's data: its structured part, or else the JSON in its text. */
export const dataOf = (result: JsonObject): unknown => result.structuredContent ?? jsonInText(result);
