import { expect, test } from 'vitest';
import { loadTargets, runActors } from '../../src/index.js';
import { actor, callOf, faultsOf, project, QUERY, run, upstream } from './actors.js';

const ROWS = 'await Actor.pushData([1, 2].map((rank) => ({ about: input.query, rank })));';
const EXIT = 'await Actor.exit();';
const rowSchema = (type) => ({
  definition: { storages: { dataset: { actorSpecification: 1, fields: { properties: { rank: { type } } } } } },
});

async function ran(files, options = {}) {
  return (await runActors(await loadTargets(project(files)), options)).targets[0];
}

test.each([
  [
    'an exit in a finally block',
    `try { throw new Error('the parser broke'); } finally { ${EXIT} }`,
    ['error prefill-fails', 'error swallowed-failure'],
  ],
  [
    'a throw after some rows',
    `try { ${ROWS} throw new Error('page 2 broke'); } finally { ${EXIT} }`,
    ['error swallowed-failure'],
  ],
  ['a throw that is caught', `try { try { throw new Error('first try'); } catch { ${ROWS} } } finally { ${EXIT} }`, []],
  ['a failure on every input', "throw new Error('the disk is full');", ['error prefill-fails']],
])('%s', async (_name, code, faults) => {
  expect(faultsOf(await ran(actor('one', code), { maxRuns: 1 }))).toEqual(faults);
});

test("a failure for want of the Actor's own credential is not held against it", async () => {
  const target = await ran(actor('one', "await Actor.fail('The upstream answered 401 Unauthorized');"), { maxRuns: 1 });
  expect(faultsOf(target)).toEqual([expect.stringMatching(/^undetermined: it answered 401/)]);
});

test.each([
  ['', ['error swallowed-failure']],
  ["await Actor.fail('The catalogue is unreachable.');", []],
  ["await Actor.exit('The catalogue is unreachable.');", []],
])('with a real upstream, an outage that ends in "%s" gives %j', async (onError, faults) => {
  const { http } = await upstream();
  const code = `try { await Actor.pushData(await (await fetch('${http}/' + input.query)).json()); } catch { ${onError} } ${EXIT}`;
  const target = await ran(actor('one', code), { network: 'live', maxRuns: 2 });
  expect(faultsOf(target)).toEqual(faults);
  expect(callOf(target, 'upstream-down').observed).toBeDefined();
  expect(target.callsLeftOut).toBeGreaterThan(0);
});

test('a finding carries the input, exit code, status message, rows, charges and log', async () => {
  const code = `await Actor.charge({ eventName: 'row', count: 2 }); ${ROWS} console.log('last words'); await Actor.exit('All done');`;
  const target = await ran(actor('full', code, rowSchema('string')), { maxRuns: 1 });
  expect(faultsOf(target)).toEqual(['error output-mismatch']);
  expect(callOf(target, target.findings[0].call)).toMatchObject({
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

test("a user's own probe is run, and its expectation is compared with what the code did", async () => {
  const probe = { name: 'mine', calls: () => [{ arguments: { query: 'coffee' }, expected: 'accepted' }] };
  const code = `if (input.query === 'coffee') await Actor.fail('Only tea.'); ${ROWS} ${EXIT}`;
  const target = await ran(actor('picky', code), { probes: [probe], maxRuns: 2 });
  expect(target.findings[0]).toMatchObject({ rule: 'unexpected-verdict', call: 'mine', depth: 'run' });
});

test.each([
  ['code that cannot be parsed', 'const count = = 1;', 1],
  ['a package that is not installed', "await import('not-installed');", 2],
])('beside a healthy Actor, %s fails the command', async (_name, code, exitCode) => {
  const folder = project(actor('broken', code), actor('healthy', `${ROWS} ${EXIT}`, { fields: QUERY }));
  const result = await run(folder, ['--max-runs', '1']);
  expect([result.code, faultsOf(result.targets.healthy)]).toEqual([exitCode, []]);
});
