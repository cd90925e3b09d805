import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { blameIn, blamesSurroundings } from '../../src/rules/observed/refusal-words.js';
import { authStatusIn, explains, isCrash, isOutage } from '../../src/rules/observed/words.js';

const FIELDS = ['city', 'sortBy', 'page_token', 'transform'];

test.each([
  ['No bakery matched the postcode.', true],
  ['Saved 0 rows because nothing matched', true],
  ['0 bakeries: the directory blocked us', true],
  ['Stopped early at the budget limit.', true],
  ['Saved 0 bakeries, 10 pages failed.', true],
  ['Keine Bäckerei in dieser Stadt.', true],
  ['Error: 0 of the pages could be read', true],
  ['Saved 0 bakeries, 0 pages failed.', false],
  ['Bilan : 0 boulangeries, 0 erreurs', false],
  ['Saved: 0, failed: 0, blocked: 0', false],
  ['Finished without errors', false],
  ['Saved 0 non-profit bakeries', false],
  ['Done (limit 50)', false],
  ['Crawler stopped', false],
  ['Finished! Total 1 requests: 0 succeeded, 1 failed.', false],
  ['Error', false],
])('%j gives a reason: %s', (text, isReason) => expect(explains(text)).toBe(isReason));

test('a count of zero is never a reason, whatever it counts', async () => {
  const words = fc.array(fc.constantFrom('pages', 'failed', 'not', 'blocked', 'nicht'), { minLength: 1, maxLength: 3 });
  const tally = fc.array(words, { minLength: 1 }).map((counts) => counts.map((one) => `0 ${one.join(' ')}`).join(', '));
  await fc.assert(
    fc.property(tally, (text) => !explains(`All done: ${text}.`)),
    { seed: 1 },
  );
});

test.each([
  ['cities.map is not a function', true],
  ["KeyError: 'city'", true],
  ["KeyError: 'BAKERY_TOKEN'", false],
  ['ReferenceError: BAKERY_TOKEN is not defined', true],
  ['RangeError: Maximum call stack size exceeded', true],
  ['The option "transform" is not a function', false],
  ['TypeError: fetch failed', false],
])('%j is a crash: %s', (text, isBug) => expect(isCrash(text)).toBe(isBug));

test.each([
  ['city is required', 'missing'],
  ['page_token is required', 'missing'],
  ['Give one of city and postcode', 'missing'],
  ['Informe city, que é obrigatório', 'missing'],
  ['sortBy must be one of name, rating', 'wrong'],
  ['city can only hold letters', 'wrong'],
  ['Could not load the city. You should try later.', undefined],
  ['The answer is missing its geometry property', undefined],
  ['BAKERY_TOKEN is required', undefined],
])('%j blames an argument as %s', (text, blame) => expect(blameIn(text, FIELDS)).toBe(blame));

test.each([
  ['Fehler der API: 502', true],
  ['Falha na API Padaria (429)', true],
  ['BAKERY_API_KEY がありません', true],
  ['Falta el puerto en .env', true],
  ['Too many bakeries: 500', false],
  ['Choose BY_NAME or BY_RATING', false],
])('%j blames the surroundings: %s', (text, blames) => expect(blamesSurroundings(text, FIELDS)).toBe(blames));

test('a turned-down credential is an outage with its own status', () => {
  expect(isOutage('HTTP 403')).toBe(true);
  expect(['HTTP 403', 'Unauthorized', 'HTTP 404'].map((text) => authStatusIn(text))).toEqual([403, 401, undefined]);
});
