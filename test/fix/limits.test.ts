import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { patternSentence } from '../../src/fix/pattern-words.js';
import { findingsOf, reportOn } from '../support/checking.js';
import { actorFiles, inputSchema } from '../support/fixtures.js';
import { planFor } from './plans.js';

const fixed = (fields) => planFor(actorFiles('a', inputSchema(fields)));
const integer = (keywords) => ({ type: 'integer', ...keywords });
const list = (keywords) => ({ type: 'array', editor: 'stringList', ...keywords });

test.each([
  [integer({ minimum: 1, maximum: 50, description: 'Rows' }), 'Rows. Must be from 1 to 50.'],
  [integer({ maximum: 50, description: 'Rows (default: 50)' }), 'Rows (default: 50). Must be at most 50.'],
  [integer({ minimum: 10, maximum: 9_999_999 }), 'A field. Must be at least 10.'],
  [integer({ maximum: 9, description: 'Either:\n- few\n- many' }), 'Either:\n- few\n- many\n\nMust be at most 9.'],
  [list({ maxItems: 1 }), 'A field. Must have at most 1 item.'],
  [list({ minItems: 1, maxItems: 10 }), 'A field. Must have 1 to 10 items.'],
  [{ minLength: 2, maxLength: 2 }, 'A field. Must be exactly 2 characters.'],
  [{ pattern: '^[A-Z]{3}$' }, 'A field. Must be exactly 3 capital letters.'],
  [{ pattern: '^[a-zA-Z0-9_-]+$' }, 'A field. Must contain only letters, digits, underscores and hyphens.'],
  [{ pattern: '^https://shop\\.example/p/.+$' }, 'A field. Must start with "https://shop.example/p/".'],
  [{ pattern: '^\\d+x$' }, 'A field. Must match `^\\d+x$`.'],
  [{ maxLength: 9, description: 'Word. '.repeat(90) }, `Must be at most 9 characters. ${'Word. '.repeat(90)}`],
])('a hidden constraint is stated in plain words: %#', async (a, description) => {
  expect((await fixed({ a })).properties.a.description).toBe(description);
});

test.each([
  ['a', { minLength: 2, maxLength: 2, description: 'Two-letter country code.' }],
  ['a', { maxLength: 3, description: 'An ISO 4217 currency.' }],
  ['a', { minLength: 8, maxLength: 10, description: 'As YYYY-MM-DD.' }],
  ['a', integer({ minimum: 0, maximum: 1, description: 'Enable or disable filtering.' })],
  ['a', integer({ maximum: 50, description: 'Posts, up to ~12.' })],
  ['a', integer({ maximum: 10_000, default: 20 })],
  ['a', list({ maxItems: 1, description: 'A single word.' })],
  ['a', { pattern: '^https://jobs\\.example\\.io/.+$', description: 'URL of a page on jobs.example.io.' }],
  ['query', { maxLength: 500 }],
  ['latitude', { type: 'number', minimum: -90, maximum: 90 }],
  ['discountPercent', integer({ maximum: 100 })],
  ['maxRequestRetries', integer({ maximum: 10 })],
  ['webhookUrl', { minLength: 9, maxLength: 2048 }],
  ['datasetId', { pattern: '^[a-zA-Z0-9][a-zA-Z0-9-]*$' }],
  ['from', { editor: 'datepicker', pattern: '^\\d{4}-\\d\\d-\\d\\d$' }],
])('one that is implied, or that nobody would break, is neither reported nor repaired: %s %j', async (name, field) => {
  const fields = { [name]: field };
  expect([findingsOf(await reportOn(fields), 'hidden-constraint'), (await fixed(fields)).repairs]).toEqual([[], []]);
});

test.each([
  ['maxRequestRetries', integer({ maximum: 3 })],
  ['retryDelay', integer({ maximum: 30 })],
  ['postsPerMonth', integer({ maximum: 30 })],
  ['a', integer({ minimum: 0, maximum: 1, description: 'Pages to skip.' })],
  ['a', integer({ maximum: 60_000, description: 'In milliseconds, up to 60 seconds.' })],
  ['datasetId', { pattern: '^\\d+$' }],
])('one that only looks like those is reported: %s %j', async (name, field) => {
  expect(findingsOf(await reportOn({ [name]: field }), 'hidden-constraint')).toHaveLength(1);
});

test.each([
  [{ pattern: '^(?:[A-HJ-NPR-Z0-9]{17}|[A-Z]{2}\\d{2} ?[A-Z]{3})$' }, 'too long to quote'],
  [integer({ minimum: 1024, description: 'At least 128.' }), 'its description says 128'],
  [integer({ maximum: 9, description: 'Word. '.repeat(82) }), 'no room'],
])('one that needs its author is left with the reason: %#', async (a, words) => {
  expect(await fixed({ a })).toMatchObject({ isUnchanged: true, reasons: expect.stringContaining(words) });
});

test('the words for a class of characters name exactly the kinds that it takes', async () => {
  const members = fc.uniqueArray(fc.constantFrom('a-z', 'A-Z', '0-9', '\\d', '\\w', '_', '-', '\\-', '.', ' ', '@'), {
    minLength: 1,
  });
  const kinds = {
    7: /digits/,
    _: /underscores/,
    '-': /hyphens/,
    '.': /dots/,
    ' ': /spaces/,
    '@': /$^/,
    q: /(?<!capital) letters/,
    Q: /(?<!case) letters/,
  };
  await fc.assert(
    fc.property(members, (parts) => {
      const pattern = `^[${parts.join('')}]+$`;
      const sentence = patternSentence(pattern);
      if (!sentence?.includes('only')) return;
      for (const [character, words] of Object.entries(kinds))
        expect(words.test(sentence), `${pattern} ${character}`).toBe(new RegExp(pattern).test(character));
    }),
    { seed: 17, numRuns: 500 },
  );
});
