import { cpSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { check, loadTargets } from '../../src/index.js';
import { firstcall } from '../support/cli.js';
import { actorFiles, folderWith, inputSchema } from '../support/fixtures.js';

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
