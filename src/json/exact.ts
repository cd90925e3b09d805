import { isInteger, parse, stringify } from 'lossless-json';

/** An integer with fewer digits is exact as a JavaScript number. */
const MAY_BE_LARGE = /\d{16}/;

const exactNumber = (digits: string) =>
  isInteger(digits) && !Number.isSafeInteger(Number(digits)) ? BigInt(digits) : Number(digits);

/** As JSON.parse, except that an integer which a number would round becomes a bigint. */
export function parseExact(text: string): unknown {
  if (!MAY_BE_LARGE.test(text)) return JSON.parse(text);
  return parse(text, null, { parseNumber: exactNumber, onDuplicateKey: ({ newValue }) => newValue });
}

/** As JSON.stringify, except that a bigint is written as its digits. */
export const stringifyExact = (value: unknown, indent?: number): string => stringify(value, null, indent) ?? 'null';

/** A copy with each bigint as the nearest number, for a validator or a library that knows no bigint. */
export const rounded = <T>(value: T): T => (value === undefined ? value : JSON.parse(stringifyExact(value)));
