import { expect, test } from 'vitest';
import { check, loadTargets } from '../../src/index.js';
import { folderWith } from '../support/fixtures.js';
import { actorWith, EXIT, QUERY } from './actors.js';
import { faultsOf } from './expectations.js';

const WITH_FLOOR = {
  fields: { ...QUERY, mindestwert: { type: 'integer', default: 0, maximum: 100, description: 'At most 100.' } },
  required: ['query'],
};
const FILTERED = `const rows = [40, 70].filter((score) => score >= input.mindestwert).map((score) => ({ about: input.query, score }));
  await Actor.pushData(rows);`;
const EXPLAINED = "await Actor.exit(rows.length ? undefined : 'No lead scored that high.');";
const NOTICE = `${FILTERED} if (!rows.length) await Actor.pushData({ why: 'No lead scored that high.' }); ${EXIT}`;
const ROWS = 'await Actor.pushData([1, 2].map((rank) => ({ about: input.query, rank })));';

async function checked(actor, settings = {}) {
  const targets = await loadTargets(folderWith(actorWith('one', actor)));
  return (await check(targets, { config: { targets: { one: settings } } })).targets[0];
}

test.each([
  [`${FILTERED} await Actor.exit('Done');`, ['warning empty-success mindestwert']],
  [`${FILTERED} await Actor.exit('No login was needed');`, ['warning empty-success mindestwert']],
  [`${FILTERED} ${EXPLAINED}`, []],
  [`${FILTERED} await Actor.exit(rows.length ? 'Valmis' : 'Yksikään liidi ei yltänyt rajaan');`, []],
  [
    `await Actor.charge({ eventName: 'search' }); ${FILTERED} ${EXPLAINED}`,
    ['warning charged-for-nothing mindestwert'],
  ],
  [`await Actor.charge({ eventName: 'actor-start' }); ${FILTERED} ${EXPLAINED}`, []],
])('a filter that leaves nothing: %#', async (code, faults) => {
  expect(faultsOf(await checked({ ...WITH_FLOOR, code }))).toEqual(faults);
});

test('a row that the config calls a notice explains, and must not be billed', async () => {
  const files = { '.actor/pay_per_event.json': { 'apify-default-dataset-item': { eventPriceUsd: 0.01 } } };
  const code = `${NOTICE.replace(EXIT, '')} await Actor.charge({ eventName: 'lead' }); ${EXIT}`;
  expect(faultsOf(await checked({ ...WITH_FLOOR, code: NOTICE }, { noticeField: 'why' }))).toEqual([]);
  expect(faultsOf(await checked({ ...WITH_FLOOR, code, files }, { noticeField: 'why' }))).toContain(
    'warning charged-for-nothing mindestwert',
  );
});

test('an example that the config calls intended is only a note', async () => {
  const actor = { code: `input.query ??= 'tea'; ${ROWS} ${EXIT}` };
  expect(faultsOf(await checked(actor))).toEqual(['error silent-subject query']);
  expect(faultsOf(await checked(actor, { exampleIsIntended: true }))).toEqual([]);
});

test.each([
  ["input.query = input.query.trim() || 'tea';", ['error blank-subject query']],
  ["if (!input.query.trim()) await Actor.fail('query must not be blank');", []],
])('a blank that meets %s gives %j', async (guard, faults) => {
  const actor = { fields: { query: { prefill: 'tea' } }, required: ['query'], code: `${guard} ${ROWS} ${EXIT}` };
  expect(faultsOf(await checked(actor))).toEqual(faults);
});

test.each([
  [{ prefill: 'new' }, ['error listed-call-fails sort']],
  [{ default: 'new' }, []],
])('a setting that the code cannot do without, with %j, gives %j', async (sort, faults) => {
  const actor = { fields: { ...QUERY, sort }, required: ['query'], code: `input.sort.toLowerCase(); ${ROWS} ${EXIT}` };
  expect(faultsOf(await checked(actor))).toEqual(faults);
});

test("a config call's expectation is compared with what the code did", async () => {
  const code = `if (input.query === 'coffee') await Actor.fail('Only tea.'); ${ROWS} ${EXIT}`;
  const calls = ['tea', 'coffee'].map((query) => ({ name: query, arguments: { query }, expect: 'accepted' }));
  const { findings } = await checked({ required: ['query'], code }, { calls });
  expect(findings.filter(({ severity }) => severity === 'error')).toMatchObject([
    { rule: 'unexpected-verdict', message: expect.stringContaining('configured:coffee should be accepted') },
  ]);
});

test.each([
  ['a prefill', { prefill: 'Night Nurse' }, 'Night Nurse'],
  ['no prefill', {}, 'night-nurse'],
])('a fallback is found inside a slug that holds another subject, with %s', async (_, keyword, value) => {
  const code = `const { keyword = 'Night Nurse', location } = input;
    await fetch('https://example.com/' + (keyword + ' jobs in ' + location).toLowerCase().replaceAll(' ', '-')); ${EXIT}`;
  const { findings } = await checked({ fields: { keyword, location: { default: 'Oslo' } }, code });
  expect(findings.find(({ rule, field }) => rule === 'silent-subject' && field === 'keyword')).toMatchObject({
    severity: 'error',
    message: expect.stringContaining(`fall back to "${value}"`),
  });
});

test('code that does nothing without a subject is told so once, and to prefill one', async () => {
  const fields = { newerThan: { example: '2025-01-01' }, query: { example: 'tea', pattern: '\\S' } };
  const report = await checked({ fields, code: `if (input.query) { ${ROWS} } void input.newerThan; ${EXIT}` });
  expect(faultsOf(report)).toEqual(['error listed-call-fails query', 'error prefill-fails']);
  expect(report.findings[1].advice).toMatch(/^Prefill a subject/);
});
