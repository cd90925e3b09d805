import { isDeepStrictEqual } from 'node:util';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { actorFromSchema, check, checkEach } from '../../src/index.js';
import { actorWith, callOf, errorsOf, reportOn } from '../support/checking.js';
import { anySchema } from '../support/generators.js';

const FIELDS = {
  query: { prefill: 'boots', maxLength: 8 },
  limit: { type: 'integer', default: 5 },
  tags: { type: 'array', editor: 'stringList', prefill: ['a', 'b'] },
};

test('each call has its id and arguments', async () => {
  const { calls } = await reportOn(FIELDS, { required: ['query'] });
  const query = 'boots';
  expect(calls.map((call) => [call.id, call.arguments])).toEqual([
    ['prefill', { query, tags: ['a', 'b'] }],
    ['empty', {}],
    ['no-arguments', undefined],
    ['minimal', { query }],
    ['shown:query:prefill', { query }],
    ['shown:limit:default', { query, limit: 5 }],
    ['shown:tags:prefill', { query, tags: ['a', 'b'] }],
    ['omitted:query', {}],
    ['blank:query:empty', { query: '' }],
    ['blank:query:whitespace', { query: '   ' }],
    ['null:limit', { query, limit: null }],
    ['null:tags', { query, tags: null }],
    ['past-limit:query:maxLength', { query: 'bootsxxxx' }],
    ['near-miss:limit:as-text', { query, limit: '5' }],
    ['near-miss:tags:as-text', { query, tags: '["a","b"]' }],
    ['near-miss:tags:bare-item', { query, tags: 'a' }],
  ]);
});

test('another field leaves the ids of the rest as they were', async () => {
  const ids = async (fields) => (await reportOn(fields)).calls.map(({ id }) => id);
  expect(await ids({ first: { default: 'x' }, ...FIELDS })).toEqual(expect.arrayContaining(await ids(FIELDS)));
});

test('the daily test goes past the server, and needs input where a required field has no prefill', async () => {
  const passing = await reportOn({ limit: { type: 'integer', default: 5 } }, { required: ['limit'] });
  expect(callOf(passing, 'prefill')).toMatchObject({ route: 'platform', predicted: { verdict: 'accepted' } });
  const unfilled = await reportOn({ query: {} }, { required: ['query'] });
  expect(callOf(unfilled, 'prefill').undetermined).toMatch(/^needs input/);
  expect(errorsOf(unfilled)).toEqual([]);
  expect(unfilled.findings).toContainEqual(expect.objectContaining({ rule: 'prefill-fails', severity: 'note' }));
});

test.each([
  ["the author's example", { enum: ['a', 'b'], prefill: 'b' }, 'b'],
  ['a choice', { enum: ['', 'a'] }, 'a'],
  ['a bound', { type: 'integer', minimum: 40 }, 40],
  ['a pattern', { pattern: '^[A-Z]{2}-\\d{3}$' }, expect.stringMatching(/^[A-Z]{2}-\d{3}$/)],
  ['an editor', { type: 'array', editor: 'requestListSources' }, [{ url: 'https://example.com/' }]],
])('the minimal call takes its value from %s', async (_, a, value) => {
  expect(callOf(await reportOn({ a }, { required: ['a'] }), 'minimal')).toMatchObject({
    arguments: { a: value },
    predicted: { verdict: 'accepted' },
  });
});

test('where no valid value can be made, the Actor is not blamed', async () => {
  const report = await reportOn({ code: { pattern: '^(?=.*7)(?=.*Q)(?=.*z).{3}$' } }, { required: ['code'] });
  expect(report.undetermined).toContain('no valid value could be made for "code"');
  expect(callOf(report, 'minimal').predicted).toBeUndefined();
  expect(errorsOf(report)).toEqual([]);
});

test('on any schema: the same calls each time, distinct ids, and one change to the base call', async () => {
  const reportOf = async (schema) => (await check([actorFromSchema(schema, { name: 'me/a' })])).targets[0];
  await fc.assert(
    fc.property(anySchema, async (schema) => {
      const untouched = structuredClone(schema);
      const report = await reportOf(schema);
      expect(schema).toEqual(untouched);
      expect(await reportOf(untouched)).toEqual(report);
      expect(new Set(report.calls.map(({ id }) => id)).size).toBe(report.calls.length);

      const base = new Map();
      for (const { field, arguments: args } of report.calls.filter(({ field }) => field !== undefined)) {
        for (const { name, listedName } of report.fields.filter(({ name }) => name !== field)) {
          const value = Object.getOwnPropertyDescriptor(args, listedName)?.value;
          if (!base.has(name)) base.set(name, value);
          expect(isDeepStrictEqual(base.get(name), value)).toBe(true);
        }
      }
    }),
    { numRuns: 150 },
  );
});

test("a user's probe is sent, predicted and judged like any other", async () => {
  const huge = {
    name: 'huge',
    calls: ({ fields, vary }) => fields.map((field) => ({ ...vary(field, 1e6), expected: 'rejected-by-platform' })),
  };
  const fields = { capped: { type: 'integer', maximum: 10 }, open: { type: 'integer' } };
  const report = await reportOn(fields, {}, { probes: [huge] });
  expect(callOf(report, 'huge:capped').predicted.verdict).toBe('rejected-by-platform');
  expect(errorsOf(report)).toMatchObject([{ rule: 'unexpected-verdict', field: 'open', call: 'huge:open' }]);
});

test('a probe that throws on one target does not stop the rest', async () => {
  const first = { name: 'first', calls: ({ fields, vary }) => [vary(fields[0], 'x')] };
  const { targets } = await check([actorWith({}), actorWith({ a: {} })], { probes: [first] });
  expect(targets[0].undetermined).toMatch(/^the check itself failed: /);
  expect(callOf(targets[1], 'first:a').predicted.verdict).toBe('accepted');
});

test('calls that would share an id are numbered', async () => {
  const twice = { name: 'empty', calls: () => [{ arguments: {} }, { arguments: {} }] };
  const { calls } = await reportOn({}, {}, { probes: [twice] });
  expect(calls.filter(({ probe }) => probe === 'empty').map(({ id }) => id)).toEqual(['empty', 'empty:2', 'empty:3']);
});

test('checkEach takes only a few targets more than were asked for', async () => {
  let taken = 0;
  function* endless() {
    for (;;) yield actorWith({ [`field${++taken}`]: {} });
  }
  for await (const { fields } of checkEach(endless())) if (fields[0].name === 'field3') break;
  expect(taken).toBeLessThan(30);
});
