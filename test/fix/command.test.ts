import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { firstcall } from '../support/cli.js';
import { actorFiles, folderWith, inputSchema } from '../support/fixtures.js';
import { hasTerminal, inShell, onTerminal } from '../support/shell.js';

const schema = inputSchema(
  { limit: { type: 'integer', default: 5 }, query: { default: 'boots' }, city: { default: 'Oslo' } },
  { required: ['limit', 'query', 'city'] },
);
const textIn = (cwd, actor = 'a') => readFileSync(join(cwd, actor, '.actor/input_schema.json'), 'utf8');
const schemaIn = (cwd, actor = 'a') => JSON.parse(textIn(cwd, actor));

test('without --write it prints a diff and both choices, and writes nothing', async () => {
  const cwd = folderWith(actorFiles('a', schema));
  const { code, stdout } = await firstcall(['fix'], { cwd });
  expect([code, schemaIn(cwd)]).toEqual([0, schema]);
  for (const words of ['\n-    "limit",\n', 'now accepted: omitted:limit', '--subjects ask', '--subjects example']) {
    expect(stdout).toContain(words);
  }
});

test.skipIf(inShell('git --version').code !== 0).each([
  ['plain', JSON.stringify(schema, null, 2)],
  ['Windows', `\ufeff${JSON.stringify(schema, null, '\t').replaceAll('\n', '\r\n')}\r\n`],
])('git applies the diff of a %s file, with the result of --write', async (_, text) => {
  const [patched, written] = [0, 1].map(() => folderWith(actorFiles('můj actor', text)));
  expect(inShell('firstcall fix --subjects ask | git apply', { cwd: patched }).code).toBe(0);
  await firstcall(['fix', '--subjects', 'ask', '--write'], { cwd: written });
  expect(textIn(written, 'můj actor')).not.toBe(text);
  expect(textIn(patched, 'můj actor')).toBe(textIn(written, 'můj actor'));
});

test('after --subjects example, check passes and silent-subject still warns', async () => {
  const cwd = folderWith(actorFiles('a', schema));
  const write = () => firstcall(['fix', '--write', '--subjects', 'example'], { cwd });
  expect((await write()).stdout).toContain('Wrote 3 repairs to 1 file.');
  expect((await write()).stdout).toBe('Nothing was repaired.\n');
  expect(await firstcall([], { cwd })).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('silent-subject (2)'),
  });
});

test('paths after -- are the only ones written', async () => {
  const cwd = folderWith({ ...actorFiles('a', schema), ...actorFiles('-b', schema) });
  await firstcall(['fix', '--write', '--', '-b'], { cwd });
  expect([schemaIn(cwd).required.length, schemaIn(cwd, '-b').required.length]).toEqual([3, 2]);
});

test('a broken Actor does not stop the rest, and alone is exit 2', async () => {
  const cwd = folderWith({ ...actorFiles('a', '{'), ...actorFiles('b', schema) });
  const [all, alone] = await Promise.all([firstcall(['fix', '--write'], { cwd }), firstcall(['fix', 'a'], { cwd })]);
  expect([all.code, alone.code, schemaIn(cwd, 'b').required]).toEqual([0, 2, ['query', 'city']]);
});

describe.skipIf(!hasTerminal)('on a terminal', () => {
  async function answering(...answers) {
    const cwd = folderWith(actorFiles('a', schema));
    return { ...(await onTerminal(['fix', '--write'], { cwd, prompt: '[s]kip? ', answers })), ...schemaIn(cwd) };
  }

  test('it asks about each subject, until it understands', async () => {
    const { code, screen, required, properties } = await answering('what\r', 'a\r', 'Example\r');
    expect(screen).toContain('the subject "query" has the default "boots"');
    expect([code, required, properties.query.default, properties.city.default]).toEqual([
      0,
      ['query'],
      undefined,
      'Oslo',
    ]);
  });

  test('Enter skips', async () => expect((await answering('\r', 's\r')).required).toEqual(['query', 'city']));

  test('Ctrl-C writes nothing to that file', async () => {
    expect(await answering('a\r', '\x03')).toMatchObject({ code: 2, ...schema });
  });
});
