import { describe, expect, test } from 'vitest';
import { actorFiles, folderWith, inputSchema } from '../support/fixtures.js';
import { planFor, plansAt } from './plans.js';

const fixed = (fields, required = [], options = {}) =>
  planFor(actorFiles('a', inputSchema(fields, { required })), options);

const limit = { type: 'integer', default: 5 };
const list = (keywords = {}) => ({ type: 'array', editor: 'stringList', ...keywords });

test('a setting with a default leaves required, which breaks no call', async () => {
  const { required, properties, changes, accepts } = await fixed({ limit, query: {} }, ['limit', 'query']);
  expect([required, properties.limit.default, changes, accepts({ query: 'hats' })]).toEqual([['query'], 5, [], true]);
});

test('a proxy that leaves required is said to allow no proxy', async () => {
  const proxy = { type: 'object', editor: 'proxy', default: { useApifyProxy: true } };
  const { repairs, accepts } = await fixed({ proxy }, ['proxy']);
  expect([repairs[0].summary, accepts({ proxy: { useApifyProxy: false } })]).toEqual([
    expect.stringContaining('no proxy'),
    true,
  ]);
});

test('a subject is left to its author', async () => {
  expect(await fixed({ query: { default: 'boots' } }, ['query'])).toMatchObject({
    isUnchanged: true,
    undecided: ['query'],
  });
});

describe('--subjects ask', () => {
  const ask = { subjects: 'ask' };

  test('turns the default into the prefill, and refuses blanks', async () => {
    const { properties, required, repairs, accepts } = await fixed({ query: { default: 'boots' } }, ['query'], ask);
    expect([properties.query.prefill, properties.query.default, required]).toEqual(['boots', undefined, ['query']]);
    expect(repairs[0].summary).toContain('Schedules and API callers that omit it will now fail');
    expect([{}, { query: ' ' }, { query: 'hats' }].map(accepts)).toEqual([false, false, true]);
  });

  test('keeps a prefill that is there', async () => {
    const { properties } = await fixed({ query: { default: 'boots', prefill: 'hats' } }, ['query'], ask);
    expect([properties.query.prefill, properties.query.default]).toEqual(['hats', undefined]);
  });

  test('requires the one subject of an Actor whose code is unseen', async () => {
    const { required, changes } = await fixed({ query: { default: 'boots' } }, [], ask);
    expect([required, changes.map((change) => change.arguments)]).toEqual([['query'], expect.arrayContaining([{}])]);
  });

  test.each([
    ['another subject', { url: {} }, {}],
    ['"mode"', { mode: { enum: ['search', 'top'], default: 'search' } }, {}],
    ['left empty', {}, { description: 'Leave empty for all.' }],
  ])('keeps a default that unseen code may need, for %s', async (words, others, keywords) => {
    const { properties, required, reasons } = await fixed(
      { query: { default: 'boots', ...keywords }, ...others },
      [],
      ask,
    );
    expect([properties.query.default, required, reasons]).toEqual(['boots', [], expect.stringContaining(words)]);
  });

  test('lets a call send a blank for the subject that it does not use', async () => {
    for (const required of [[], ['keywords', 'url']])
      expect((await fixed({ keywords: list(), url: {} }, required, ask)).isUnchanged).toBe(true);
  });

  test('makes a list refuse no items and blank items', async () => {
    const { accepts } = await fixed({ keywords: list() }, [], ask);
    expect([[], [' '], ['hats']].map((keywords) => accepts({ keywords }))).toEqual([false, false, true]);
  });

  test("leaves the author's own pattern", async () => {
    const { isUnchanged, skipped } = await fixed({ query: { pattern: '.*' } }, [], ask);
    expect([isUnchanged, skipped[0].reason]).toEqual([true, expect.stringContaining('its own pattern')]);
  });
});

describe('--subjects example', () => {
  const example = { subjects: 'example' };

  test('makes {} work where the listing says that it does', async () => {
    const { properties, accepts } = await fixed({ city: { default: 'Oslo', prefill: 'Rome' } }, ['city'], example);
    expect([properties.city.default, accepts({})]).toEqual(['Oslo', true]);
    expect((await fixed({ query: { prefill: 'boots' } }, [], example)).properties.query.default).toBe('boots');
  });

  test('leaves a subject that is required and has no default', async () => {
    expect(await fixed({ query: { prefill: 'boots' } }, ['query'], example)).toMatchObject({
      isUnchanged: true,
      skipped: [],
    });
  });

  test.each([
    ['a secret', { apiKey: { prefill: 'abc' } }, { targets: { a: { subjects: ['apiKey'] } } }, 'secret'],
    ['a URL with a password', { url: { prefill: 'https://ann:Xk29fjw83Lq@example.com/' } }, {}, 'secret'],
    ['a subject with no prefill', { query: {} }, {}, 'no prefill'],
  ])('gives %s no default, and says so', async (_, fields, config, words) => {
    expect(await fixed(fields, [], { ...example, config })).toMatchObject({
      isUnchanged: true,
      reasons: expect.stringContaining(words),
    });
  });

  test('gives no default to one of several optional subjects', async () => {
    expect((await fixed({ query: { prefill: 'boots' }, url: {} }, [], example)).isUnchanged).toBe(true);
  });
});

test('a list gets the item type of its examples, if they agree on one', async () => {
  const { properties, accepts } = await fixed({
    a: list({ editor: 'json', example: ['x'] }),
    b: list({ editor: 'hidden', example: ['x', 1] }),
  });
  expect([properties.a.items, properties.b.items, accepts({ a: ['y'] })]).toEqual([
    { type: 'string' },
    undefined,
    true,
  ]);
});

test('--rule narrows the repairs to the fields that it reported', async () => {
  const fields = { limit, depth: { type: 'integer', maximum: 9 }, query: { prefill: 'boots' } };
  const { repairs } = await fixed(fields, ['limit', 'query'], {
    rules: ['required-with-default'],
    subjects: 'example',
  });
  expect(repairs.map(({ field }) => field)).toEqual(['limit']);
});

test('an ignored finding is not repaired', async () => {
  const config = { ignore: [{ rule: 'required-with-default', reason: 'Meant.' }] };
  expect((await fixed({ limit }, ['limit'], { config })).isUnchanged).toBe(true);
});

test('a repair that would bring an error is dropped, and the others stay', async () => {
  const { repairs, skipped } = await fixed({ limit, query: { prefill: ' ' } }, ['limit'], { subjects: 'ask' });
  expect(repairs.map(({ field }) => field)).toEqual(['limit']);
  expect(skipped).toEqual([{ field: 'query', reason: expect.stringContaining('a new own-value-rejected error') }]);
});

test('a repair that would make the file too large for Apify is dropped', async () => {
  const text = JSON.stringify(inputSchema({ depth: { type: 'integer', maximum: 9 } })).padEnd(512_000);
  const [{ repairs, skipped }] = await plansAt(folderWith(actorFiles('a', text)));
  expect([repairs, skipped[0].reason]).toEqual([[], expect.stringContaining('would not build')]);
});

test('a schema that Apify would not build is left alone', async () => {
  const { isUnchanged, skipped } = await fixed({ limit, bad: { type: 'text' } }, ['limit']);
  expect([isUnchanged, skipped[0].reason]).toEqual([true, expect.stringContaining('Mend this first')]);
});
