import { expect, test } from 'vitest';
import { quickLength, quickLengthIn } from '../../src/system/time-limit.js';

test.each([
  '^(a+)+$',
  '(a|a)*b',
  '^(\\w+\\s?){1,50}$',
  '(a*)\\1b',
  '(?<=a*a*)b',
  '[(](a+)+$',
  '\\\\(a*)*b',
  '[\\]](a*)*b',
])('%s is never matched without a time limit', (pattern) => expect(quickLength(pattern)).toBeLessThan(0));

test('the more ways a pattern has to match, the shorter the text that it is trusted with', () => {
  expect(quickLength('^[a-z+*]+$')).toBeGreaterThan(10_000);
  expect(quickLength('^a*a*a*a*a*a*b')).toBeLessThan(10);
  expect(quickLength(`^${'a?'.repeat(30)}${'a'.repeat(30)}$`)).toBeLessThan(1);
});

test('a schema is as slow as its worst pattern, wherever that is', () => {
  expect(quickLengthIn({ pattern: '^a+$', items: { anyOf: [{ pattern: '(a+)+$' }] } })).toBeLessThan(0);
  expect(quickLengthIn({ patternProperties: { '(a+)+$': {} } })).toBeLessThan(0);
});
