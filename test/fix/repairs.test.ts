import { describe, expect, test } from 'vitest';
import { actorFromSchema, simulateCall } from '../../src/index.js';
import { actorFiles, folderWith, inputSchema } from '../support/fixtures.js';
import { plansAt } from './plans.js';

async function fixed(fields, required = [], options = {}) {
  const [plan] = await plansAt(folderWith(actorFiles('a', inputSchema(fields, { required }))), options);
  const schema = JSON.parse(plan.after);
  const accepts = (args) => simulateCall(actorFromSchema(schema, { name: 'me/a' }), args).verdict === 'accepted';
  const changeOf = (id) => plan.changes.find((change) => change.id === id);
  return { ...plan, ...schema, accepts, changeOf, isUnchanged: plan.after === plan.before };
}

const limit = { type: 'integer', default: 5 };
const list = (keywords = {}) => ({ type: 'array', editor: 'stringList', ...keywords });

test('a setting with a default leaves required, and the calls that change are shown', async () => {
  const { required, properties, changes, changeOf } = await fixed({ limit, query: {} }, ['limit', 'query']);
  expect([required, properties.limit.default]).toEqual([['query'], 5]);
  expect(changeOf('minimal')).toMatchObject({ before: 'rejected-by-server', after: 'accepted' });
  expect(new Set(changes.map(({ id }) => id)).size).toBe(changes.length);
});

test('a proxy that leaves required is shown to allow no proxy', async () => {
  const proxy = { type: 'object', editor: 'proxy', default: { useApifyProxy: true } };
  const { changeOf } = await fixed({ proxy }, ['proxy']);
  expect(changeOf('no-proxy:proxy')).toMatchObject({ before: 'rejected-by-platform', after: 'accepted' });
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

  test('never makes a field required, and advises guard', async () => {
    const { required, repairs, changeOf } = await fixed({ query: { default: 'boots' } }, [], ask);
    expect([required, repairs[0].summary]).toEqual([[], expect.stringContaining('firstcall guard')]);
    expect(changeOf('empty').inputs).toEqual([{ field: 'query', before: 'boots' }]);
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

  test('makes {} work, with the prefill where there is no default', async () => {
    const fields = { query: { prefill: 'boots' }, city: { default: 'Oslo', prefill: 'Rome' } };
    const { properties, accepts } = await fixed(fields, ['query', 'city'], example);
    expect([properties.query.default, properties.city.default, accepts({})]).toEqual(['boots', 'Oslo', true]);
  });

  test.each([
    ['a secret', { apiKey: { prefill: 'abc' } }, {}, 'secret'],
    ['a secret subject', { apiKey: { prefill: 'abc' } }, { targets: { a: { subjects: ['apiKey'] } } }, 'secret'],
    ['a subject with no prefill', { query: {} }, {}, 'no prefill'],
    ['a setting with no default', { mode: { enum: ['a'] } }, {}, '{} is still refused'],
  ])('leaves %s required, and says so', async (_, fields, config, words) => {
    const { isUnchanged, skipped } = await fixed(fields, Object.keys(fields), { ...example, config });
    expect([isUnchanged, skipped[0].reason]).toEqual([true, expect.stringContaining(words)]);
  });

  test('gives no default to one of several optional subjects', async () => {
    expect((await fixed({ query: { prefill: 'boots' }, url: {} }, [], example)).isUnchanged).toBe(true);
  });
});

test.each([
  [{ type: 'integer', minimum: 5, maximum: 9, description: 'Rows' }, 'Rows. Must be at least 5 and at most 9.'],
  [list({ maxItems: 1 }), 'A field. Must have at most 1 item.'],
  [{ pattern: '^\\d+x$' }, 'A field. Must match `^\\d+x$`.'],
  [{ maxLength: 9, description: 'Word. '.repeat(90) }, `Must be at most 9 characters. ${'Word. '.repeat(90)}`],
])('a hidden constraint is stated where it survives the cut: %#', async (a, description) => {
  expect((await fixed({ a })).properties.a.description).toBe(description);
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
