import { cpSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { baselineMarker } from '../../src/engine/baseline.js';
import { actorFromSchema, check, loadTargets } from '../../src/index.js';
import { errorsOf } from '../support/checking.js';
import { actorFiles, folderWith, inputSchema } from '../support/fixtures.js';
import { firstcall } from '../support/in-process.js';

const limit = { type: 'integer', default: 5, minimum: 1 };
/** One error for each name. */
const schemaWith = (...names) =>
  inputSchema(Object.fromEntries(names.map((name) => [name, limit])), { required: names });

async function withBaseline(change, { owner = undefined, config = {} } = {}) {
  const folder = folderWith(actorFiles('a', schemaWith('old', 'kept')));
  const baseline = await check(await loadTargets(folder));
  change(folder, (text) => writeFileSync(join(folder, 'a/.actor/input_schema.json'), text));
  return check(await loadTargets(folder, { owner }), { baseline, config });
}

test('findings are new, known or fixed, wherever their lines have moved', async () => {
  const { summary, targets } = await withBaseline((_, write) => write(JSON.stringify(schemaWith('kept', 'fresh'))));
  expect(targets[0].findings.map(({ field, baseline }) => `${field} ${baseline}`)).toEqual(['kept known', 'fresh new']);
  expect(targets[0].fixed).toMatchObject([{ field: 'old' }]);
  expect(summary.baseline).toEqual({ error: 1, warning: 0, note: 0, known: 1, fixed: 1 });
});

test('an Actor may move, or get another owner', async () => {
  const moved = await withBaseline((folder) => renameSync(join(folder, 'a'), join(folder, 'b')));
  const renamed = await withBaseline(() => {}, { owner: 'ann' });
  for (const { summary } of [moved, renamed]) expect(summary.baseline).toMatchObject({ error: 0, known: 2, fixed: 0 });
});

test('a copy of an Actor, name and all, is new', async () => {
  const { summary } = await withBaseline((folder) => cpSync(join(folder, 'a'), join(folder, 'b'), { recursive: true }));
  expect(summary.baseline).toMatchObject({ error: 2, known: 2 });
});

test('nothing counts as fixed because the file broke, or because it is ignored', async () => {
  const broken = await withBaseline((_, write) => write('{'));
  expect(broken.summary.baseline).toMatchObject({ error: 1, fixed: 0 });
  const config = { ignore: [{ rule: 'required-with-default', reason: 'Later.' }] };
  expect((await withBaseline(() => {}, { config })).summary.baseline).toMatchObject({ known: 0, fixed: 0 });
});

test('--baseline fails only on what is new, and lists what is fixed', async () => {
  const cwd = folderWith(actorFiles('a', schemaWith('old', 'kept')));
  const after = (...names) => {
    writeFileSync(join(cwd, 'a/.actor/input_schema.json'), JSON.stringify(schemaWith(...names)));
    return firstcall(['--baseline', 'out/report.json'], { cwd });
  };
  expect((await firstcall(['--out', 'out'], { cwd })).code).toBe(1);

  const better = await after('kept');
  expect(better.code).toBe(0);
  expect(better.stdout).toContain('Fixed since the baseline\n  user/a: required-with-default on "old"');
  const worse = await after('kept', 'fresh');
  expect(worse.code).toBe(1);
  expect(worse.stdout).toContain('"fresh" is required');
  expect(worse.stdout).not.toContain('"kept" is required');
});

test.each([
  [{ formatVersion: 2, targets: [] }, 'cannot read format version 2'],
  [{ name: 'something else' }, '"formatVersion" is missing'],
])('the baseline %j stops the check', async (content, words) => {
  const cwd = folderWith({ ...actorFiles('a', schemaWith()), 'b.json': content });
  const { code, stdout, stderr } = await firstcall(['--baseline', 'b.json'], { cwd });
  expect([code, stdout]).toEqual([2, '']);
  expect(stderr).toMatch(/^firstcall: b\.json:\d+:\d+: /);
  expect(stderr).toContain(words);
});

describe('an invalid schema', () => {
  const broken = (limit) => check([actorFromSchema(inputSchema({ limit }), { name: 'me/a' })]);
  const markAgainst = async (change, limit) => {
    const [earlier] = (await broken({ type: 'integer', default: 'five' })).targets;
    const mark = baselineMarker({ targets: [{ ...earlier, findings: errorsOf(earlier).map(change) }] });
    return errorsOf(mark((await broken(limit)).targets[0])).map(({ baseline }) => baseline);
  };

  test.each([
    ['reworded', (finding) => ({ ...finding, message: 'Other words.' })],
    ['saved with no data, as version 0.1 did', (finding) => ({ ...finding, data: undefined })],
  ])('is known when it was %s, and another defect of that field is new', async (_, change) => {
    expect(await markAgainst(change, { type: 'integer', default: 'five' })).toEqual(['known']);
    expect(await markAgainst(change, { type: 'integer', description: undefined })).toEqual(['new']);
  });
});

describe('a finding that is gone', () => {
  const finding = { rule: 'empty-success', severity: 'error', message: '', advice: '', call: 'minimal' };
  const planned = { id: 'minimal', predicted: { verdict: 'accepted' } };
  const made = { ...planned, observed: { outcome: 'empty' } };
  const RUN = { depth: 'run', findings: [{ ...finding, depth: 'run' }] };
  const DRY = { depth: 'dry-run', findings: [{ ...finding, depth: 'dry-run' }] };
  const OLD_RUN = { findings: [finding], calls: [made] };
  const OLD_LIVE = { findings: [finding], calls: [{ ...made, planned: true }] };
  const HOST = { findings: [{ ...finding, host: 'codex' }] };

  test.each([
    ['run, then the schema', RUN, {}, false],
    ['run, then the dry run', RUN, { depth: 'dry-run', calls: [made] }, false],
    ['run, then a run that left its call out', RUN, { depth: 'run', calls: [planned] }, false],
    ['run, then run', RUN, { depth: 'run', calls: [made] }, true],
    ['the dry run, then --no-code', DRY, {}, false],
    ['the dry run twice', DRY, { depth: 'dry-run', calls: [made] }, true],
    ['the schema of a run, then the schema', { ...OLD_RUN, depth: 'run' }, {}, true],
    ['a run of version 0.1, then the schema', OLD_RUN, {}, false],
    ['a run of version 0.1, then run', OLD_RUN, { depth: 'run', calls: [made] }, true],
    ['live of version 0.1, then run', OLD_LIVE, { depth: 'run', calls: [made] }, false],
    ['live of version 0.1, then live', OLD_LIVE, { depth: 'live', calls: [made] }, true],
    ['a host, then none', HOST, {}, false],
    ['a host twice', HOST, { hosts: [{ host: 'codex' }] }, true],
  ])('after %s', (_, earlier, now, isFixed) => {
    const mark = baselineMarker({ targets: [{ name: 'me/a', ...earlier }] });
    expect(mark({ name: 'me/a', tool: {}, calls: [], findings: [], ...now }).fixed).toHaveLength(Number(isFixed));
  });
});
