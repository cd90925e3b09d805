import { mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { actorWith, search } from '../cases/actors.js';
import { firstcall, start } from '../support/cli.js';
import { actorFiles, folderWith, inputSchema } from '../support/fixtures.js';

const SOUND = inputSchema({ limit: { type: 'integer', default: 5 } });
const FAULTY = { ...SOUND, required: ['limit'] };
const SCHEMA = '.actor/input_schema.json';

async function watching(files, args = [], prepare = (_cwd) => {}) {
  const cwd = folderWith(files);
  prepare(cwd);
  const { child, output, done } = start(['check', '--watch', ...args], { cwd });
  onTestFinished(() => child.kill('SIGKILL'));
  const until = (words) => vi.waitFor(() => expect(output.stderr).toContain(words), { timeout: 20_000, interval: 10 });
  await until('Watching');
  return {
    cwd,
    output,
    save(path, value) {
      mkdirSync(dirname(join(cwd, path)), { recursive: true });
      writeFileSync(join(cwd, path), typeof value === 'string' ? value : JSON.stringify(value));
    },
    async after(change, words) {
      output.stderr = '';
      change();
      await until(words);
    },
    stop: () => child.kill('SIGINT') && done,
  };
}

test('a saved schema is checked again, alone, and the exit code is that of the last check', async () => {
  const { after, save, output, stop } = await watching({ ...actorFiles('one', SOUND), ...actorFiles('two', FAULTY) });
  output.stdout = '';
  await after(() => save(`one/${SCHEMA}`, FAULTY), '2 targets, 2 with an error');
  expect((await stop()).code).toBe(1);
  expect([...new Set(output.stdout.match(/user\/\w+/g))]).toEqual(['user/one']);
});

test("it follows an Actor's source files, also outside the folder that it was given", async () => {
  const imports = "import { check } from '../shared/check.js';";
  const files = actorWith('one', {
    required: ['query'],
    imports,
    code: `check(input); ${search('{ q: input.query }')}`,
  });
  const shared = {
    '.git/HEAD': '',
    'package.json': { type: 'module' },
    'shared/check.js': 'export const check = () => {};',
  };
  const { after, save } = await watching({ ...files, ...shared }, ['one']);
  await after(
    () => save('shared/check.js', 'export const check = (input) => input.missing.length;'),
    '1 with an error',
  );
  await after(() => save('one/main.js', files['one/main.js'].replace('check(input);', '')), '0 with an error');
});

test('it follows a save by renaming, a broken file and its repair', async () => {
  const { after, save, cwd, stop } = await watching(actorFiles('one', SOUND));
  const replace = (value) => () => {
    save('one/.actor/swap', value);
    renameSync(join(cwd, 'one/.actor/swap'), join(cwd, 'one', SCHEMA));
  };
  await after(replace('{"title": '), '1 with an error');
  await after(replace(SOUND), '0 with an error');
  expect((await stop()).code).toBe(0);
});

test('it sees Actors come and go, and a folder that is made anew', async () => {
  const { after, save, cwd } = await watching(actorFiles('one', SOUND));
  const add = () => {
    for (const [path, value] of Object.entries(actorFiles('deep/er/two', FAULTY))) save(path, value);
  };
  const remove = () => rmSync(join(cwd, 'deep'), { recursive: true });
  await after(add, '2 targets, 1 with');
  await after(remove, '1 target, 0 with');
  await after(add, '2 targets, 1 with');
  await after(() => [remove(), add()], '2 targets, 1 with');
  await after(() => save(`deep/er/two/${SCHEMA}`, SOUND), '2 targets, 0 with');
});

test('a shared schema outside the target, behind a link, is followed for each of its Actors', async () => {
  const pointing = (name) => ({ [`actors/${name}/.actor/actor.json`]: { name, input: '../../../link.json' } });
  const { after, save } = await watching(
    { ...pointing('a'), ...pointing('b'), 'shared/real.json': SOUND },
    ['actors'],
    (cwd) => symlinkSync('shared/real.json', join(cwd, 'link.json')),
  );
  await after(() => save('shared/real.json', FAULTY), '2 targets, 2 with');
});

test('actor.json may change its inline schema, or point to another file', async () => {
  const { after, save } = await watching({ 'one/.actor/actor.json': { input: SOUND }, 'one/other/s.json': SOUND });
  await after(() => save('one/.actor/actor.json', { input: FAULTY }), '1 with an error');
  await after(() => save('one/.actor/actor.json', { input: '../other/s.json' }), '0 with an error');
  await after(() => save('one/other/s.json', FAULTY), '1 with an error');
});

test('a new config applies, and a bad one is reported without ending the watch', async () => {
  const { after, save } = await watching(actorFiles('one', FAULTY));
  await after(() => save('firstcall.config.json', { rulez: {} }), 'Did you mean "rules"');
  await after(() => save('firstcall.config.json', { rules: { 'required-with-default': 'off' } }), '0 with an error');
});

test('--out holds every target after each save, even inside the watched folder', async () => {
  const { after, save, cwd, output, stop } = await watching(
    { ...actorFiles('one', SOUND), ...actorFiles('two', SOUND) },
    ['--out', 'out'],
  );
  await after(() => save(`two/${SCHEMA}`, FAULTY), '1 with an error');
  const { summary } = JSON.parse(readFileSync(join(cwd, 'out/report.json'), 'utf8'));
  expect(summary).toMatchObject({ targets: 2, failing: 1 });
  await stop();
  expect(output.stderr.match(/1 with an error/g)).toHaveLength(1);
});

test.each([
  [[], 'No target found'],
  [['apify:user/actor'], 'follows local files'],
])('%j is exit code 2', async (args, words) => {
  const { code, stderr } = await firstcall(['check', '--watch', ...args], { cwd: folderWith({}) });
  expect([code, stderr]).toEqual([2, expect.stringContaining(words)]);
});
