import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { check } from '../../src/check.js';
import { diff } from '../../src/diff/index.js';
import { markChanges } from '../../src/engine/baseline.js';
import { exitCodeOf } from '../../src/engine/summary.js';
import { loadTargets } from '../../src/sources/load.js';
import { breaksIn, kindsIn } from './support.js';

const scratch = mkdtempSync(join(tmpdir(), 'diff-test-'));
afterAll(() => rmSync(scratch, { recursive: true }));
const newFolder = () => mkdtempSync(join(scratch, 'v'));

const text = (more = {}) => ({ title: 'A', description: 'Text.', type: 'string', editor: 'textfield', ...more });
const FIELDS = { query: text({ prefill: 'nurse' }), mode: text({ editor: 'select', enum: ['fast', 'deep'] }) };
const SEARCH = "await fetch('https://example.com/s?q=' + input.query + '&mode=' + input.mode);";

function actor({ properties = FIELDS, required = [], code = SEARCH, row }, folder = newFolder()) {
  mkdirSync(join(folder, '.actor'), { recursive: true });
  const input = { title: 'Input', type: 'object', schemaVersion: 1, properties, required };
  const storages = row && {
    dataset: { actorSpecification: 1, views: {}, fields: { type: 'object', properties: row } },
  };
  writeFileSync(
    join(folder, '.actor/actor.json'),
    JSON.stringify({ actorSpecification: 1, name: 'jobs', version: '0.1', input, storages }),
  );
  writeFileSync(join(folder, 'package.json'), '{"type":"module","scripts":{"start":"node main.js"}}');
  const start = "import { Actor } from 'apify';\nawait Actor.init();\nconst input = await Actor.getInput();\n";
  writeFileSync(join(folder, 'main.js'), `${start}${code}\nawait Actor.exit();\n`);
  return folder;
}

const guarded = `if (!input.query) throw new Error('query is required');\n${SEARCH}`;
const fallingBack = (word) => ({ code: `await fetch('https://example.com/s?q=' + (input.query || '${word}'));` });

test.each([
  [
    'a new throw',
    {},
    { code: `if (input.mode === 'deep') throw new Error('no more');\n${SEARCH}` },
    ['code-fails mode'],
  ],
  ['a field that becomes required', {}, { required: ['query'] }, ['required query']],
  ['the same, where the code always needed it', { code: guarded }, { code: guarded, required: ['query'] }, []],
  [
    'a field that the code stops reading',
    {},
    { code: "await fetch('https://example.com/s?q=' + input.query);" },
    ['code-ignores mode'],
  ],
  ['another fallback in the code', fallingBack('cook'), fallingBack('pilot'), ['default query']],
  [
    'a dead field that is removed',
    fallingBack('cook'),
    { ...fallingBack('cook'), properties: { query: FIELDS.query } },
    [],
  ],
  ['another upstream address', {}, { code: SEARCH.replace('/s?', '/v2/search?') }, []],
  [
    'a field of the rows that is gone',
    { row: { a: { type: 'string' }, b: { type: 'string' } } },
    { row: { a: { type: 'string' } } },
    ['output-gone b'],
  ],
])('%s', async (_name, old, now, kinds) => {
  const report = await diff(actor(old), actor(now));
  expect(kindsIn(report)).toEqual(kinds);
  expect(report.targets).toMatchObject([{ code: { checked: true }, doubt: undefined }]);
});

test('old findings fail nothing, and mended ones are listed', async () => {
  const faulty = actor({ code: guarded });
  const same = await diff(faulty, actor({ code: guarded }));
  expect([same.summary.errors > 0, exitCodeOf(same.summary)]).toEqual([true, 0]);
  const mended = await diff(faulty, actor({ code: guarded, required: ['query'] }));
  expect(mended.targets[0].fixed.map(({ rule }) => rule)).toContain('listed-call-fails');
});

test('a report holds no source, so a fault in the code is not laid to the change', async () => {
  const folder = actor({ code: guarded });
  const report = await diff(await check(await loadTargets(folder), { code: false }), folder);
  expect([report.targets[0].code.checked, exitCodeOf(report.summary)]).toEqual([false, 0]);
});

test('a report of version 0.1 is a version like any other', async () => {
  const file = 'test/released/diff-report.json';
  const report = await diff(file, 'examples/page-reader');
  expect([report.targets.length, kindsIn(report), exitCodeOf(report.summary)]).toEqual([1, [], 0]);
  const narrower = JSON.parse(readFileSync(file, 'utf8'));
  const [gone] = narrower.targets[0].fields.splice(-1);
  expect(kindsIn(await diff(file, narrower))).toEqual([`field-gone ${gone.name}`]);
});

test('a version that cannot be read is neither a pass nor a tool that is gone', async () => {
  const broken = actor({});
  writeFileSync(join(broken, '.actor/actor.json'), '{"name": ');
  for (const report of [await diff(actor({}), broken), await diff(broken, actor({}))])
    expect([kindsIn(report), exitCodeOf(report.summary)]).toEqual([[], 2]);
});

test('a finding is not fixed by turning its rule off, or by not comparing', async () => {
  const targets = await loadTargets(actor({ code: guarded }));
  const [earlier] = (await check(targets)).targets;
  const [now] = (await check(targets, { config: { rules: { 'listed-call-fails': 'off' } } })).targets;
  earlier.findings.push({ rule: 'published-differs', severity: 'error', message: '', advice: '' });
  expect(markChanges(earlier, now).fixed).toEqual([]);
  expect(markChanges(earlier, { ...now, isCompared: true }).fixed).toMatchObject([{ rule: 'published-differs' }]);
});

test('git:REF reads a commit, and runs nothing that the repository configures', async () => {
  const [root, mark] = [newFolder(), join(scratch, 'ran')];
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.com', ...args], { cwd: root, stdio: 'pipe' });
  const folder = actor({}, join(root, 'actors/jobs'));
  writeFileSync(join(root, '.gitattributes'), '* filter=spy\n');
  git('init');
  git('add', '.');
  git('commit', '-m', 'One');
  git('update-ref', 'refs/heads/--dashed', 'HEAD');
  actor({ code: `throw new Error('closed');` }, folder);
  git('commit', '-am', 'Two');
  git('clone', '--depth', '1', `file://${root}`, join(scratch, 'shallow'));
  for (const key of ['filter.spy.smudge', 'filter.spy.clean', 'core.fsmonitor']) git('config', key, `touch ${mark}`);

  for (const ref of ['HEAD~1', '--dashed']) {
    const [finding] = breaksIn(await diff(`git:${ref}`, folder));
    expect(finding).toMatchObject({ severity: 'error', data: { words: 'closed' }, location: { line: 4 } });
  }
  expect(JSON.stringify(await diff('git:HEAD~1', folder))).not.toContain('firstcall-');
  expect(existsSync(mark)).toBe(false);
  await expect(diff('git:--all', folder)).rejects.toThrow('has no commit "--all"');
  await expect(diff('git:HEAD~1', join(scratch, 'shallow'))).rejects.toThrow('This clone is shallow');
});
