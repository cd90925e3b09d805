import type { Schema } from '../json/schema.js';
import { own } from '../json/values.js';
import { spaced } from '../text/words.js';
import { dateFor, timeFor } from './dates.js';
import { matchEach, textFromPattern } from './patterns.js';

/** Addresses are all under example.com, or reserved for documentation: a replayed call must reach nobody. */
export const EXAMPLE_URL = 'https://example.com/';
/** For a text that nothing more is known of. */
export const PLAIN_TEXT = 'example';
const EMAIL = 'someone@example.com';
const LONGEST_TEXT = 100_000;

const TEXT_BY_FORMAT: Record<string, string> = {
  time: '12:00:00Z',
  duration: 'P1D',
  email: EMAIL,
  'idn-email': EMAIL,
  hostname: 'example.com',
  ipv4: '192.0.2.1',
  ipv6: '2001:db8::1',
  uri: EXAMPLE_URL,
  iri: EXAMPLE_URL,
  url: EXAMPLE_URL,
  'uri-reference': EXAMPLE_URL,
  uuid: '3f1c2a9e-7b54-4c1d-9a6e-2d8f0b5c4e71',
  byte: 'ZXhhbXBsZQ==',
  'json-pointer': '/example',
};

const TEXT_BY_NAME: [RegExp, string][] = [
  [/\b(urls?|uris?|links?|website|endpoint|webhook)$/, EXAMPLE_URL],
  [/\be ?mails?\b/, EMAIL],
  [/\b(domains?|host|hostname)$/, 'example.com'],
  [/\bcountry( code)?$/, 'US'],
  [/\b(language|lang|locale)( code)?$/, 'en'],
  [/\b(time ?zone|tz)$/, 'Europe/London'],
  [/\bcurrency( code)?$/, 'USD'],
  [/\b(colou?r|hex)$/, '#336699'],
  [/\b(ip|ip address)$/, '192.0.2.1'],
  [/\bjson( string)?$/, '{"example":1}'],
  [/\bhtml$/, '<p>example</p>'],
  [/\bsql$/, 'SELECT 1'],
  [/\b(expression|formula)$/, '1 + 1'],
  [/\bversion$/, '1.0.0'],
  [/\b(city|cities|locations?)$/, 'London'],
];

function ordinaryText(schema: Schema, name: string): string {
  const words = spaced(name);
  return (
    own(TEXT_BY_FORMAT, schema.format ?? '') ??
    dateFor(schema, words) ??
    TEXT_BY_NAME.find(([test]) => test.test(words))?.[1] ??
    timeFor(schema) ??
    PLAIN_TEXT
  );
}

export function makeText(schema: Schema, name: string, attempt: number): string | undefined {
  const { minLength = 0, maxLength = LONGEST_TEXT, pattern } = schema;
  if (minLength > LONGEST_TEXT) return undefined;
  const ordinary = ordinaryText(schema, name).padEnd(minLength, 'x').slice(0, maxLength);
  if (pattern === undefined) return ordinary;
  const generated = [0, 1, 2, 3].map((step) => textFromPattern(pattern, attempt * 4 + step) ?? '');
  const padded = generated.map((text) => text.padEnd(minLength, text.at(-1) ?? 'x'));
  const texts = [ordinary, ...generated, ...padded].filter(
    ({ length }) => length > 0 && length >= minLength && length <= maxLength,
  );
  return texts[matchEach(pattern, texts)?.indexOf(true) ?? -1];
}

const numberOr = (value: unknown, otherwise: number) => (typeof value === 'number' ? value : otherwise);

export function makeNumber(schema: Schema, name: string, isInteger: boolean): number | undefined {
  const above = numberOr(schema.exclusiveMinimum, -Infinity);
  const below = numberOr(schema.exclusiveMaximum, Infinity);
  const low = Math.max(numberOr(schema.minimum, -Infinity), above);
  const high = Math.min(numberOr(schema.maximum, Infinity), below);
  const usual = /\byear$/.test(spaced(name)) ? 2020 : 1;
  const step = numberOr(schema.multipleOf, 1);
  const nearest = Math.round(Math.min(high, Math.max(low, usual)) / step);
  const candidates = [nearest, nearest + 1, nearest - 1, nearest * 2].map((multiple) => multiple * step);
  return [...candidates, (low + high) / 2].find(
    (value) =>
      value >= low && value <= high && value > above && value < below && (!isInteger || Number.isInteger(value)),
  );
}
