import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { actorWith } from '../cases/actors.js';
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
  for (const words of ['\n-    "limit",\n', '--subjects ask', '--subjects example']) {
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

test.skipIf(inShell('git --version').code !== 0).each([
  ['on lines of its own', 2],
  ['on one line', 0],
])('a secret %s is not printed, and the diff still applies', async (_, indent) => {
  const key = 'Xk29fjw83LqPz7Vb41Rt';
  const fields = { query: { default: 'boots' }, apiKey: { default: key } };
  const text = JSON.stringify(inputSchema(fields, { required: ['query', 'apiKey'] }), null, indent);
  const cwd = folderWith(actorFiles('a', text));
  const { stdout } = inShell('firstcall fix --subjects ask | tee fix.patch && git apply fix.patch', { cwd });
  expect(stdout).not.toContain(key.slice(0, 8));
  expect(schemaIn(cwd)).toMatchObject({ required: ['query'], properties: { apiKey: { default: key } } });
});

test('a schema from stdin gets a diff, and has no file to write', () => {
  const cwd = folderWith({ 'schema.json': schema });
  const { code, stdout, stderr } = inShell('firstcall fix - --write < schema.json', { cwd });
  expect([code, stdout, stderr]).toEqual([
    2,
    expect.stringContaining('-    "limit",'),
    expect.stringContaining('stdin'),
  ]);
  expect(readdirSync(cwd)).toEqual(['schema.json']);
});

test('a fault in the code is listed with its line, unless --no-code', async () => {
  const cwd = folderWith(actorWith('a', { required: ['query'], code: 'null.x;' }));
  const [seen, unseen] = await Promise.all([firstcall(['fix'], { cwd }), firstcall(['fix', '--no-code'], { cwd })]);
  expect(seen.stdout).toMatch(/To mend in the code:\s+a\/main\.js:4:\d+ tool-crashes/);
  expect(unseen.stdout).toBe('Nothing was repaired.\n');
});

test('a missing path is exit 2, and the rest is repaired', async () => {
  const cwd = folderWith(actorFiles('a', schema));
  const { code } = await firstcall(['fix', '--write', 'a', 'nowhere'], { cwd });
  expect([code, schemaIn(cwd).required]).toEqual([2, ['query', 'city']]);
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
