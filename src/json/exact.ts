import { evaluate, parse as parseLoosely, type ValueNode } from '@humanwhocodes/momoa';
import { clip } from '../text/words.js';
import type { JsonDocument } from './document.js';

/** An integer with fewer digits is exact as a JavaScript number. */
const MAY_BE_LARGE = /\d{16}/;

const isInteger = (source: string) => /^-?\d+$/.test(source);

const exactNumber = (digits: string) => (Number.isSafeInteger(Number(digits)) ? Number(digits) : BigInt(digits));

/** As JSON.parse, except that an integer which a number would round becomes a bigint. */
export function parseExact(text: string): unknown {
  if (!MAY_BE_LARGE.test(text)) return JSON.parse(text);
  return JSON.parse(text, (_key, value, { source = '' } = {}) => (isInteger(source) ? exactNumber(source) : value));
}

/** As JSON.stringify, except that a bigint is written as its digits. */
export const stringifyExact = (value: unknown, indent?: number): string =>
  JSON.stringify(value, (_key, inner) => (typeof inner === 'bigint' ? JSON.rawJSON(String(inner)) : inner), indent) ??
  'null';

/** A copy with each bigint as the nearest number, for a validator or a library that knows no bigint. */
export const rounded = <T>(value: T): T => (value === undefined ? value : JSON.parse(stringifyExact(value)));

function exactNode(node: ValueNode, text: string): unknown {
  if (node.type === 'Array') return node.elements.map(({ value }) => exactNode(value, text));
  if (node.type === 'Object')
    return Object.fromEntries(
      node.members.map(({ name, value }) => ['name' in name ? name.name : name.value, exactNode(value, text)]),
    );
  const source = text.slice(node.loc.start.offset, node.loc.end.offset);
  return isInteger(source) ? exactNumber(source) : evaluate(node);
}

/** A document that a user wrote, which may be JSON5, with its large integers as bigints. */
export const exactDocument = (document: JsonDocument): JsonDocument =>
  MAY_BE_LARGE.test(document.text)
    ? { ...document, value: exactNode(parseLoosely(document.text, { mode: 'json5' }).body, document.text) }
    : document;

/** A copy with each bigint as a string of its digits, which no reader of JSON can round. */
export const withDigitStrings = <T>(value: T): T =>
  JSON.parse(JSON.stringify(value, (_key, inner) => (typeof inner === 'bigint' ? String(inner) : inner)));

/** A value as short JSON, for use inside a sentence. */
export const quoteExact = (value: unknown, length = 60): string =>
  value === undefined ? 'nothing' : clip(stringifyExact(value), length);
