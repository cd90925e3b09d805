import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { describedExamples, describedValues } from '../src/synthesis/described.js';
import { sampleOf } from '../src/synthesis/sample.js';

const made = (name, keywords = {}) => sampleOf({ type: 'string', ...keywords }, name, () => true).value;
const today = new Date().toISOString().slice(0, 10);

test.each([
  ['check_in_date', 'check_out_date'],
  ['checkin', 'checkout'],
  ['departureDate', 'returnDate'],
])('%s and %s are in the future, and in order', (start, end) => {
  expect(today < made(start) && made(start) < made(end)).toBe(true);
});

test.each([
  ['since', 'until'],
  ['startDate', 'endDate'],
  ['date_from', 'date_to'],
])('%s and %s are in the past, and in order', (start, end) => {
  expect(made(start, { description: 'Return posts from this day.' }) < made(end) && made(end) < today).toBe(true);
});

test('a date has the layout that its description gives', () => {
  expect(made('day', { description: 'As DD.MM.YYYY.' })).toBe('15.01.2026');
  expect(made('time', { description: 'Format: YYYY-MM-DD HH:mm:ss' })).toBe('2026-01-15 12:00:00');
});

test.each([
  ['string', 'IANA name, e.g. Asia/Shanghai', ['Asia/Shanghai']],
  ['string', "The name (e.g., 'Button', 'Date Picker'). Case matters.", ['Button', 'Date Picker']],
  ['string', 'A version such as 1.2.3 or latest.', ['1.2.3', 'latest']],
  ['string', 'Example: "a. b"', ['a. b']],
  ['string', '组件名，例如：Table', ['Table']],
  ['string', 'Anything, e.g. when the user asks for it', []],
  ['integer', 'How many, e.g. 25', [25]],
  ['array', 'Pages, as in ["https://example.com/a"]', [['https://example.com/a']]],
  ['array', 'Tags, e.g. "news"', [['news']]],
  ['object', 'For example {"a": [1]}', [{ a: [1] }]],
])('the examples of a %s described as %s', (type, description, values) => {
  expect(describedExamples({ type, description }).map(({ value }) => value)).toEqual(values);
});

test('a time of day follows the layout in its description', () => {
  const schema = { type: 'string', description: 'In 24-hour format (HH:MM)' };
  expect(sampleOf(schema, 'time', () => true).value).toBe('12:00');
});

test('any description gives values of the field’s type', async () => {
  const part = fc.constantFrom('e.g. ', '"', "'", '[', ']', '{', '}', ', ', '. ', 'a', '7', 'one of ', '\n', '(', ')');
  await fc.assert(
    fc.property(fc.array(part, { maxLength: 30 }), (parts) => {
      const description = parts.join('');
      expect(describedValues({ type: 'string', description }).every((value) => typeof value === 'string')).toBe(true);
      expect(describedValues({ type: 'number', description }).every(Number.isFinite)).toBe(true);
    }),
  );
});
