import { symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { exitCodeOf } from '../../src/engine/summary.js';
import { check, loadTargets } from '../../src/index.js';
import { firstcall, start } from '../support/cli.js';
import { actorFiles, folderWith, inputSchema } from '../support/fixtures.js';

const sound = inputSchema({ limit: { type: 'integer' } });
const failing = inputSchema({ limit: { type: 'integer', default: 5 } }, { required: ['limit'] });
const tools = [{ name: 'search', description: 'Searches the catalogue.', inputSchema: { type: 'object' } }];

async function beside(files, path, { schema = sound, config = {} } = {}) {
  const folder = folderWith({ ...actorFiles('a', schema), ...files });
  return check(await loadTargets([join(folder, 'a'), join(folder, path)]), { config });
}
const doubtsOf = ({ targets }) => targets.flatMap(({ doubt }) => doubt?.code ?? []);

describe.each([
  ['no-such-path', {}, 'gone'],
  ['no-actor', { 'empty/notes.txt': '' }, 'empty'],
  ['no-match', {}, 'none/*'],
  ['no-tools', { 't.json': { tools: [] } }, 't.json'],
  ['unreadable-file', { 'l/good.json': { tools }, 'l/cut.json': '{"tools": [' }, 'l/*.json'],
  ['more-pages', { 't.json': { tools, nextCursor: 'abc' } }, 't.json'],
  ['more-pages', { 't.json': { jsonrpc: '2.0', id: 1, result: { tools, nextCursor: 'abc' } } }, '*.json'],
  ['error-reply', { 't.json': { jsonrpc: '2.0', id: 1, error: { code: -32601, message: 'No.' } } }, '*.json'],
  ['error-reply', { 't.json': { error: 'invalid_token', error_description: 'Expired.' } }, 't.json'],
])('%s', (code, files, path) => {
  test('beside a sound Actor is exit code 2, whatever counts as a finding', async () => {
    const report = await beside(files, path);
    expect(doubtsOf(report)).toEqual([code]);
    const levels = ['error', 'never', 'undetermined'] as const;
    expect(levels.map((level) => exitCodeOf(report.summary, level))).toEqual([2, 2, 1]);
  });

  test('beside a finding is 1', async () => {
    expect(exitCodeOf((await beside(files, path, { schema: failing })).summary)).toBe(1);
  });

  test('can be accepted in the config', async () => {
    const report = await beside(files, path, { config: { targets: { '*': { acceptUnchecked: 'Known.' } } } });
    expect(report.targets.filter(({ doubt }) => doubt)).toMatchObject([{ accepted: 'Known.' }]);
    expect([exitCodeOf(report.summary), exitCodeOf(report.summary, 'undetermined')]).toEqual([0, 0]);
  });
});

test('a last page, and other JSON under a glob, leave nothing unchecked', async () => {
  const files = { 't.json': { tools, nextCursor: null }, 'words.json': { error: 'Oops', ok: 'Done', next: 'Next' } };
  expect((await beside(files, '*.json')).summary).toMatchObject({ targets: 2, undetermined: 0 });
});

test('a broken link under a glob is not passed over', async () => {
  const folder = folderWith({ 'a.json': { tools } });
  symlinkSync('gone', join(folder, 'b.json'));
  expect(doubtsOf({ targets: await loadTargets(`${folder}/*.json`) })).toEqual(['unreadable-file']);
});

test.each(['', '/**/*.json'])('an Actor in a folder named storage is found, by %j', async (glob) => {
  const folder = folderWith({
    ...actorFiles('one/storage', sound),
    'two/storage/INPUT_SCHEMA.json': sound,
    ...actorFiles('storage/three', sound),
    ...actorFiles('storage/three/storage/four', sound),
    'storage/three/storage/copy/INPUT_SCHEMA.json': sound,
    'storage/key_value_stores/default/INPUT_SCHEMA.json': sound,
  });
  const found = (await loadTargets(folder + glob)).map((target) => target.kind === 'actor' && basename(target.folder));
  expect(found.sort()).toEqual(['four', 'storage', 'storage', 'three']);
});

test('a mistyped command checks nothing', async () => {
  const { code, stdout, stderr } = await firstcall(['chekc', 'a'], { cwd: folderWith(actorFiles('a', sound)) });
  expect([code, stdout]).toEqual([2, '']);
  expect(stderr).toContain('Did you mean "check"?');
});

test.each([
  ['a listing', JSON.stringify({ tools }), 0, 'search'],
  ['a schema', JSON.stringify(failing), 1, '<stdin>:1:'],
  ['nothing', '', 2, 'the input is empty'],
])('- reads %s from stdin, and not the working directory', async (_, input, exitCode, words) => {
  const { child, done } = start(['check', '-'], { cwd: folderWith(actorFiles('nearby', sound)) });
  child.stdin.end(input);
  const { code, stdout, stderr } = await done;
  expect(code).toBe(exitCode);
  expect(stdout + stderr).toContain(words);
  expect(stdout).not.toContain('nearby');
});

test('an option with no value is bad usage, and no fault of ours', async () => {
  expect(await firstcall(['--out'])).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/^firstcall: Not enough/),
  });
});
