import { expect, test } from 'vitest';
import { firstcall } from '../support/cli.js';
import { actor, callOf, faultsOf, project, QUERY, run, upstream } from './actors.js';

const ROWS = 'await Actor.pushData([1, 2].map((rank) => ({ about: input.query, rank })));';
const EXIT = 'await Actor.exit();';
const OPTIONAL = { fields: QUERY, required: [] };
const WITH_FLOOR = {
  fields: { ...QUERY, minScore: { type: 'integer', default: 0, maximum: 100, description: 'At most 100.' } },
};
const FILTERED = `const rows = [40, 70].filter((score) => score >= input.minScore).map((score) => ({ about: input.query, score }));
  await Actor.pushData(rows);`;
const EXPLAINED_EXIT = "await Actor.exit(rows.length ? undefined : 'No lead scored that high.');";
const ANY_TEXT = { fields: { query: { prefill: 'tea' } } };
const rowSchema = (type) => ({
  definition: { storages: { dataset: { actorSpecification: 1, fields: { properties: { rank: { type } } } } } },
});

const TWINS = {
  'a refusal of a call that the listing allows': {
    fault: 'error listed-call-fails',
    call: 'empty',
    faulty: [`if (!input.query) throw new Error('query is required'); ${ROWS} ${EXIT}`, OPTIONAL],
    mended: [`if (!input.query) throw new Error('query is required'); ${ROWS} ${EXIT}`],
  },
  'a crash for lack of input': {
    fault: 'error listed-call-fails',
    call: 'minimal',
    faulty: [`input.sort.toLowerCase(); ${ROWS} ${EXIT}`, { fields: { ...QUERY, sort: { prefill: 'new' } } }],
    mended: [`input.sort.toLowerCase(); ${ROWS} ${EXIT}`, { fields: { ...QUERY, sort: { default: 'new' } } }],
  },
  'a filter that leaves nothing': {
    fault: 'warning empty-success',
    call: 'strictest:minScore',
    faulty: [`${FILTERED} await Actor.exit('Done');`, WITH_FLOOR],
    mended: [`${FILTERED} ${EXPLAINED_EXIT}`, WITH_FLOOR],
  },
  'a fallback in the schema': {
    fault: 'error silent-subject',
    call: 'omitted:query',
    faulty: [`${ROWS} ${EXIT}`, { fields: { query: { default: 'tea', pattern: '\\S' } }, required: [] }],
    mended: [`${ROWS} ${EXIT}`],
  },
  'a fallback in the code': {
    fault: 'error silent-subject',
    call: 'omitted:query',
    faulty: [`input.query ??= 'tea'; ${ROWS} ${EXIT}`, OPTIONAL],
    mended: [
      `const note = input.query ? undefined : 'No query was given, so this is an example.'; input.query ??= 'tea'; ${ROWS} await Actor.exit(note);`,
      OPTIONAL,
    ],
  },
  'an answer to a blank': {
    fault: 'error blank-subject',
    call: 'blank:query:empty',
    faulty: [`input.query = input.query.trim() || 'tea'; ${ROWS} ${EXIT}`, ANY_TEXT],
    mended: [`if (!input.query.trim()) await Actor.fail('query must not be blank'); ${ROWS} ${EXIT}`, ANY_TEXT],
  },
  'an exit in a finally block': {
    fault: 'error swallowed-failure',
    call: 'prefill',
    faulty: [`try { throw new Error('the parser broke'); } finally { ${EXIT} }`],
    mended: [`try { try { throw new Error('first try'); } catch { ${ROWS} } } finally { ${EXIT} }`],
  },
  'a throw after some rows': {
    fault: 'error swallowed-failure',
    call: 'prefill',
    faulty: [`try { ${ROWS} throw new Error('page 2 broke'); } finally { ${EXIT} }`],
    mended: [`try { ${ROWS} } finally { ${EXIT} }`],
  },
  'a charge with no row': {
    fault: 'error charged-for-nothing',
    call: 'strictest:minScore',
    faulty: [`await Actor.charge({ eventName: 'search' }); ${FILTERED} ${EXPLAINED_EXIT}`, WITH_FLOOR],
    mended: [
      `await Actor.charge({ eventName: 'actor-start' }); ${FILTERED} for (const row of rows) await Actor.charge({ eventName: 'lead' }); ${EXPLAINED_EXIT}`,
      WITH_FLOOR,
    ],
  },
  'rows that break the dataset schema': {
    fault: 'error output-mismatch',
    call: 'prefill',
    faulty: [`${ROWS} ${EXIT}`, rowSchema('string')],
    mended: [`${ROWS} ${EXIT}`, rowSchema('integer')],
  },
};

test.each(Object.entries(TWINS))(
  '%s is found, and its twin is clean',
  async (_name, { fault, call, faulty, mended }) => {
    const { targets, code } = await run(project(actor('faulty', ...faulty), actor('mended', ...mended)));
    expect(faultsOf(targets.faulty)).toEqual([fault]);
    expect(targets.faulty.findings[0].call).toBe(call);
    expect(faultsOf(targets.mended)).toEqual([]);
    expect(callOf(targets.mended, 'prefill').observed).toMatchObject({ outcome: 'succeeded', rowCount: 2 });
    expect(code).toBe(fault.startsWith('error') ? 1 : 0);
  },
);

test('an outage that is passed off as success is found, and both ways of owning up are clean', async () => {
  const { http } = await upstream();
  const fetching = (onError) =>
    `try { await Actor.pushData(await (await fetch('${http}/tea')).json()); } catch { ${onError} } ${EXIT}`;
  const folder = project(
    actor('faulty', fetching('')),
    actor('fails', fetching("await Actor.fail('The catalogue is unreachable.');")),
    actor('says', fetching("await Actor.exit('The catalogue is unreachable.');")),
    actor('offline', `${ROWS} ${EXIT}`),
  );
  const { targets } = await run(folder, ['--network', 'live']);
  expect(targets.faulty.findings[0]).toMatchObject({ rule: 'swallowed-failure', call: 'upstream-down' });
  expect(faultsOf(targets.faulty)).toHaveLength(1);
  expect([targets.fails, targets.says, targets.offline].flatMap(faultsOf)).toEqual([]);
  expect(callOf(targets.fails, 'upstream-down').observed.exitCode).toBe(1);
  expect(callOf(targets.offline, 'upstream-down').observed).toBeUndefined();
});

test('a lone row unlike the others is unclear until the config names its field, and then it must not be billed', async () => {
  const code = `${FILTERED} if (!rows.length) await Actor.pushData({ why: 'No lead scored that high.' }); ${EXIT}`;
  const prices = { '.actor/pay_per_event.json': { 'apify-default-dataset-item': { eventPriceUsd: 0.01 } } };
  const folder = project(
    actor('unnamed', code, WITH_FLOOR),
    actor('named', code, WITH_FLOOR),
    actor('named-billed', code, { ...WITH_FLOOR, files: prices }),
    { 'firstcall.config.json': { targets: { 'named*': { noticeField: 'why' } } } },
  );
  const { targets } = await run(folder);
  expect(faultsOf(targets.unnamed)).toEqual(['unclear strictest:minScore']);
  expect(faultsOf(targets.named)).toEqual([]);
  expect(faultsOf(targets['named-billed'])).toEqual(['error charged-for-nothing']);
  expect((await firstcall(['run', 'unnamed'], { cwd: folder })).stdout).toMatch(/Could not tell\n.*strictest:minScore/);
});

test('an example that the config calls intended is only a note', async () => {
  const config = { 'firstcall.config.json': { targets: { demo: { exampleIsIntended: true } } } };
  const { targets } = await run(project(actor('demo', `input.query ??= 'tea'; ${ROWS} ${EXIT}`, OPTIONAL), config));
  expect(targets.demo.findings).toContainEqual(expect.objectContaining({ rule: 'silent-subject', severity: 'note' }));
  expect(faultsOf(targets.demo)).toEqual([]);
});

test('an Actor whose results are records in its key-value store is not empty', async () => {
  const { targets } = await run(project(actor('saver', `await Actor.setValue('OUTPUT', input); ${EXIT}`)));
  expect(callOf(targets.saver, 'prefill').observed.outcome).toBe('succeeded');
  expect(faultsOf(targets.saver)).toEqual([]);
});

test('when the control fails, nothing else is held against the Actor', async () => {
  const { targets, code } = await run(project(actor('broken', "throw new Error('the disk is full');", WITH_FLOOR)));
  expect(targets.broken.undetermined).toBe('the control (prefill) failed with exit code 1: Error: the disk is full');
  expect(targets.broken.findings.filter(({ severity }) => severity !== 'note')).toEqual([]);
  expect(callOf(targets.broken, 'strictest:minScore').observed).toBeUndefined();
  expect(code).toBe(2);
});

test('a finding carries the input, exit code, status message, rows, charges and log', async () => {
  const code = `await Actor.charge({ eventName: 'row', count: 2 }); ${ROWS} console.log('last words'); await Actor.exit('All done');`;
  const { targets } = await run(project(actor('full', code, rowSchema('string'))));
  expect(callOf(targets.full, targets.full.findings[0].call)).toMatchObject({
    predicted: { input: { query: 'tea' } },
    observed: {
      exitCode: 0,
      statusMessage: 'All done',
      rows: [{ rank: 1 }, { rank: 2 }],
      charges: [{ event: 'row', count: 2 }],
      log: expect.stringContaining('last words'),
    },
  });
});

test('the examples show the faults that the docs name', async () => {
  const { targets } = await run('.', ['examples/lead-scoring', 'examples/salary-search']);
  expect(faultsOf(targets['lead-scoring'])).toEqual(['warning empty-success']);
  expect(faultsOf(targets['salary-search'])).toContain('error silent-subject');
});
