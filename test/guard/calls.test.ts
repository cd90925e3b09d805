import { setTimeout as sleep } from 'node:timers/promises';
import { Ajv2020 } from 'ajv/dist/2020.js';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { actorFromSchema } from '../../src/index.js';
import { field, inputSchema } from '../support/fixtures.js';
import { benchmark, errorIn, fakeGuard, nurse } from './support.js';

const PINS = { mode: 'salaryBenchmarks', includeRoleDetails: false, maxItems: 10 };
const replyTo = async (ending, changes = {}) => (await (await fakeGuard(ending, changes)).call()).structuredContent;

test('the listing has only the asked fields, required, closed and without defaults', async () => {
  const { guard } = await fakeGuard();
  const { inputSchema: listed } = guard.tools[0];
  expect(listed).toMatchObject({
    properties: { roles: { type: 'string', minLength: 1, pattern: '\\S' }, country: { enum: ['GB', 'US', 'DE'] } },
    required: ['roles', 'country'],
    additionalProperties: false,
  });
  expect(Object.keys(listed.properties)).toEqual(['roles', 'country']);
  expect(JSON.stringify(listed)).not.toMatch(/default|accountant|prefill/);
});

describe('before any run', () => {
  test.each([
    [{ country: 'GB' }, '"roles" is missing'],
    [{ ...nurse, roles: null }, '"roles" is null'],
    [{ ...nurse, roles: '' }, '"roles" is blank'],
    [{ ...nurse, roles: ' \r\n\t\u00a0' }, '"roles" is blank'],
    [{ ...nurse, roles: ['nurse'] }, '"roles" must be string'],
    [{ ...nurse, country: 'FR' }, 'takes only "GB", "US" and "DE"'],
    [{ ...nurse, mode: 'jobs' }, '"mode" is fixed'],
    [{ ...nurse, contry: 'US' }, 'Did you mean "country"?'],
    [JSON.parse('{"roles":"a","country":"GB","__proto__":{"mode":"jobs"}}'), 'no argument "__proto__"'],
    [[], 'must be an object'],
  ])('%j is refused', async (args, words) => {
    const { call, inputs } = await fakeGuard();
    const result = await call(args);
    expect(errorIn(result)).toMatchObject({
      kind: 'arguments',
      retryable: false,
      message: expect.stringContaining(words),
    });
    expect(errorIn(result).message).toMatch(/Ask the user.*do not guess/);
    expect([inputs, result.structuredContent]).toEqual([[], undefined]);
  });

  test('lines are tidied, and the Actor gets the asked and the pinned fields alone', async () => {
    const { call, inputs } = await fakeGuard({ records: [] });
    const { structuredContent } = await call({ roles: '  nurse \r\n\n teacher\n', country: 'US' });
    expect(inputs).toEqual([{ roles: 'nurse\nteacher', country: 'US', ...PINS }]);
    expect(structuredContent.requested).toEqual({ roles: 'nurse\nteacher', country: 'US' });
  });

  test('the listed schema is the enforced one', async () => {
    const fields = {
      code: { pattern: '^[a-z ]*$', maxLength: 3, default: 'a' },
      n: { type: 'integer', minimum: 2, maximum: 5, nullable: true },
      tags: { type: 'array', editor: 'stringList', maxItems: 2 },
      pages: { type: 'array', editor: 'requestListSources' },
    };
    const optional = { optional: true };
    const policy = { ask: { code: {}, n: optional, tags: optional, pages: optional }, pin: {}, expect: {} };
    const { guard, call } = await fakeGuard({}, policy, actorFromSchema(inputSchema(fields), { name: 'user/jobs' }));
    const allows = new Ajv2020({ strict: false }).compile(guard.tools[0].inputSchema);
    const anyArguments = fc.record(
      {
        code: fc.constantFrom('ab', 'c', 'a b', '', ' ', 'abcd', 'A', null, 1),
        n: fc.constantFrom(2, 5, 3, 1, 2.5, '3', null),
        tags: fc.constantFrom(['a'], ['a', 'b'], [], [' '], ['a', ''], ['a', 'b', 'c'], 'a'),
        pages: fc.constantFrom([{ url: 'https://example.com/' }], [{}], [{ requestsFromUrl: 'https://example.com/' }]),
      },
      { requiredKeys: [] },
    );
    const verdicts = new Set();
    await fc.assert(
      fc.property(anyArguments, async (args) => {
        verdicts.add(allows(args));
        expect(!(await call(args)).isError).toBe(allows(args));
      }),
      { numRuns: 500 },
    );
    expect(verdicts.size).toBe(2);
  });
});

describe('after the run', () => {
  test('the reply is the request beside the selected fields, in both parts', async () => {
    const { call } = await fakeGuard({ records: [benchmark('nurse'), benchmark('aide', { salaryMedian: undefined })] });
    const { content, structuredContent } = await call();
    expect(JSON.parse(content[0].text)).toEqual(structuredContent);
    expect(structuredContent).toStrictEqual({
      requested: nurse,
      records: [
        {
          roleId: 'nurse',
          title: 'nurse',
          country: 'GB',
          salaryMedian: 40_000,
          salaryCurrency: 'GBP',
          salaryPeriod: 'year',
        },
        { roleId: 'aide', title: 'aide', country: 'GB', salaryCurrency: 'GBP', salaryPeriod: 'year' },
      ],
      mayBeCut: false,
      notes: [expect.stringContaining('never by position')],
    });
  });

  test.each([undefined, null, ' '])('an amount does not travel with %j as its currency', async (salaryCurrency) => {
    const { records, notes } = await replyTo({
      records: [benchmark('a', { salaryCurrency }), benchmark('b', { salaryMedian: 0 })],
    });
    expect(records.map(({ salaryMedian }) => salaryMedian)).toEqual([undefined, 0]);
    expect(notes.join()).toContain('"salaryMedian" was withheld from 1 record');
  });

  test('what is withheld is no companion to another field', async () => {
    const together = [
      ['bonus', 'salaryMedian'],
      ['salaryMedian', 'salaryPeriod'],
    ];
    const { records } = await replyTo(
      { records: [{ bonus: 1, salaryMedian: 2, title: 'a' }] },
      { together, select: undefined, expect: {} },
    );
    expect(records).toEqual([{ title: 'a' }]);
  });

  test("a cap may have cut the list: a pinned one, the Actor's default, or the spending", async () => {
    const many = (length) => ({ records: Array.from({ length }, () => benchmark('a')) });
    const unpinned = { pin: { mode: 'jobs' } };
    const replies = [
      await replyTo(many(9)),
      await replyTo(many(10)),
      await replyTo(many(19), unpinned),
      await replyTo(many(20), unpinned),
      await replyTo({ reachedSpendCap: true }, { maxUsd: 1 }),
    ];
    expect(replies.map(({ mayBeCut }) => mayBeCut)).toEqual([false, true, false, true, true]);
    expect(replies[1].notes.join()).toContain('maxItems of 10');
  });

  test('an empty reply says why, or that nobody said', async () => {
    expect((await replyTo({ records: [], statusMessage: 'No role matched.' })).notes.join()).toContain(
      'No role matched.',
    );
    expect((await replyTo({ records: [], statusMessage: 'Done' })).notes.join()).toContain('gave no reason');
  });

  test.each([
    [{ status: 'FAILED', statusMessage: 'Bad role' }, 'run', false, 'FAILED: Bad role'],
    [{ status: 'FAILED', statusMessage: 'Upstream: service unavailable' }, 'run', true, 'FAILED'],
    [{ status: 'TIMED-OUT' }, 'run', false, 'narrower'],
    [{ status: 'RUNNING' }, 'run', false, 'RUNNING'],
    [{ records: [benchmark('a'), { recordType: 'job' }] }, 'result', false, 'record 2 has "job"'],
    [{ records: [null] }, 'result', false, 'no object'],
    [{ records: [benchmark('ab'.repeat(6000))] }, 'result', false, 'Narrow the request'],
    [() => Promise.reject(new Error('socket hang up')), 'transport', false, 'socket hang up'],
  ])('%# is an error, after one run', async (ending, kind, retryable, words) => {
    const { call, inputs } = await fakeGuard(ending);
    expect(errorIn(await call())).toMatchObject({ kind, retryable, message: expect.stringContaining(words) });
    expect(inputs).toHaveLength(1);
  });

  test('a pinned secret reaches the Actor and not the agent, and a coin stays a coin', async () => {
    const actor = actorFromSchema(inputSchema({ key: { isSecret: true }, token: {} }), { name: 'user/jobs' });
    const policy = { ask: { token: {} }, pin: { key: 'hunter2' }, expect: {}, select: undefined };
    const { call } = await fakeGuard(
      ({ input }) => ({ records: [input], statusMessage: `No quota for ${input.key}` }),
      policy,
      actor,
    );
    const result = await call({ token: 'USDC' });
    expect(result.structuredContent.records).toEqual([{ token: 'USDC', key: '[secret]' }]);
    expect(JSON.stringify(result)).not.toContain('hunter2');
  });
});

test("Gemini CLI's own argument is taken, and goes no further", async () => {
  const { call, inputs } = await fakeGuard();
  expect((await call({ ...nurse, wait_for_previous: true })).structuredContent.requested).toEqual(nurse);
  expect(inputs).toEqual([{ ...nurse, ...PINS }]);
});

test('a policy narrows an enum, of a value or of a list, and sets hints', async () => {
  const tags = { type: 'array', editor: 'select', items: { type: 'string', enum: ['a', 'b', 'c'] } };
  const country = { enum: ['GB', 'US', 'DE'], enumTitles: ['Britain', 'America', 'Germany'], editor: 'select' };
  const ask = { country: { enum: ['GB', 'DE'] }, tags: { enum: ['a'] } };
  const actor = actorFromSchema(inputSchema({ country, tags }), { name: 'user/jobs' });
  const { guard, call } = await fakeGuard({}, { ask, pin: {}, hints: { idempotentHint: true } }, actor);
  const [{ inputSchema: listed, annotations }] = guard.tools;
  expect(listed.properties).toMatchObject({ country: { enum: ['GB', 'DE'] }, tags: { items: { enum: ['a'] } } });
  expect(listed.properties.country.description).toContain('GB: Britain; DE: Germany.');
  expect(annotations).toEqual({ readOnlyHint: false, openWorldHint: true, idempotentHint: true });
  expect(errorIn(await call({ country: 'US', tags: ['a'] })).message).toContain('takes only "GB" and "DE"');
  expect(errorIn(await call({ country: 'GB', tags: ['b'] })).message).toContain('"tags" takes only "a"');
  expect((await call({ country: 'GB', tags: ['a'] })).isError).toBeUndefined();
});

describe('expect', () => {
  test('catches a record from another country than was asked for', async () => {
    const { call } = await fakeGuard();
    expect(errorIn(await call({ ...nurse, country: 'DE' }))).toMatchObject({
      kind: 'result',
      message: expect.stringContaining('has "GB" as its "country", where "DE" was asked for'),
    });
  });

  test('takes any one of the requested lines, in any letter case', async () => {
    const { call } = await fakeGuard({}, { expect: { title: { $request: 'roles' } } });
    expect((await call({ ...nurse, roles: 'teacher\nNurse' })).isError).toBeUndefined();
    expect(errorIn(await call({ ...nurse, roles: 'teacher\nnursery aide' })).kind).toBe('result');
  });

  test('names the key that was meant', async () => {
    const { call } = await fakeGuard({}, { expect: { recordTyp: 'salaryBenchmark' } });
    expect(errorIn(await call()).message).toContain('Did you mean "recordType"?');
  });
});

test('a misspelled select is explained, and is an error where it leaves nothing', async () => {
  const { notes } = await replyTo({}, { select: ['roleId', 'titel'], together: [] });
  expect(notes).toContain('The policy selects "titel", which no record has. Did you mean "title"?');
  const { call } = await fakeGuard({}, { select: ['wage'], together: [] });
  expect(errorIn(await call()).message).toMatch(/selects "wage".*The first record has "recordType"/);
});

test('an amount never travels without its currency, wherever it stands in its group', async () => {
  const anyAmount = fc.constantFrom(0, 40_000, '40k', { min: 1 }, null, undefined);
  const anyRecord = fc.record({ low: anyAmount, high: anyAmount, unit: fc.constantFrom('GBP', '', undefined) });
  const inAnyOrder = (...keys) => fc.shuffledSubarray(keys, { minLength: keys.length });
  const anyGroups = fc.tuple(inAnyOrder('low', 'unit'), inAnyOrder('high', 'unit'));
  await fc.assert(
    fc.property(anyRecord, anyGroups, async (record, together) => {
      const { records } = await replyTo({ records: [record] }, { together, select: undefined, expect: {} });
      for (const key of ['low', 'high'])
        expect(records[0][key] ?? null).toEqual(record.unit ? (record[key] ?? null) : null);
    }),
  );
});

test('a large integer passes through a pin, a call, expect and a record exactly', async () => {
  const [id, other] = [1790000000000000123n, 1790000000000000124n];
  const fields = { id: { type: 'integer', minimum: 1 }, since: { type: 'integer' } };
  const { call, inputs } = await fakeGuard(
    { records: [{ id }] },
    { ask: { id: {} }, pin: { since: other }, expect: { id: { $request: 'id' } }, select: undefined },
    actorFromSchema(inputSchema(fields), { name: 'user/jobs' }),
  );
  const { content, structuredContent } = await call({ id });
  expect(inputs).toEqual([{ id, since: other }]);
  expect(content[0].text).toContain(`"records":[{"id":${id}}]`);
  expect(structuredContent.records).toEqual([{ id: String(id) }]);
  expect(errorIn(await call({ id: other })).message).toContain(`has ${id} as its "id", where ${other}`);
});

test.concurrent('the time limit stops a run', async () => {
  const untilStopped = ({ signal }) => sleep(60_000, {}, { signal });
  const { call } = await fakeGuard(untilStopped, { timeoutSecs: 1 });
  expect(errorIn(await call())).toMatchObject({ kind: 'run', message: expect.stringContaining('within 1 s') });
});

test.concurrent('the time limit holds for a run function that takes no notice of it', async () => {
  const { call } = await fakeGuard(() => new Promise(() => {}), { timeoutSecs: 1 });
  expect(errorIn(await call()).message).toContain('within 1 s');
});

test.each(['numberOfResults', 'resultsPerPage', 'maxitems', 'rows'])('%s is a cap', async (name) => {
  const actor = actorFromSchema(inputSchema({ [name]: { type: 'integer' } }), { name: 'user/jobs' });
  const mayBeCut = async (cap) => {
    const { call } = await fakeGuard(
      { records: [benchmark('a'), benchmark('b')] },
      { ask: {}, pin: { [name]: cap }, expect: {} },
      actor,
    );
    return (await call({})).structuredContent.mayBeCut;
  };
  expect([await mayBeCut(2), await mayBeCut(3)]).toEqual([true, false]);
});

describe('a subject inside a field', () => {
  const object = {
    type: 'object',
    properties: { query: field({ default: 'accountant' }), sort: field({ default: 'new' }) },
  };
  const actorWith = (search) => actorFromSchema(inputSchema({ search }), { name: 'user/jobs' });

  test('is neither defaulted nor blank', async () => {
    const actor = actorWith({ type: 'array', editor: 'schemaBased', items: object });
    const { call, inputs } = await fakeGuard({}, { ask: { search: {} }, pin: {}, expect: {} }, actor);
    for (const item of [{ sort: 'old' }, { query: '  ' }])
      expect(errorIn(await call({ search: [item] })).kind).toBe('arguments');
    await call({ search: [{ query: 'nurse' }] });
    expect(inputs).toEqual([{ search: [{ query: 'nurse' }] }]);
  });

  test('stops a policy that leaves it to its default', async () => {
    const starting = fakeGuard({}, { ask: {}, pin: {} }, actorWith({ ...object, editor: 'schemaBased' }));
    await expect(starting).rejects.toThrow('could be answered about');
  });
});
