import { stripVTControlCharacters } from 'node:util';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { check, loadTargets } from '../../src/index.js';
import { firstcall, firstcallJson, start } from '../support/cli.js';
import { actorFiles, folderWith, inputSchema } from '../support/fixtures.js';
import { hasTerminal, onTerminal } from '../support/shell.js';

const limit = { type: 'integer', default: 5 };
const failing = inputSchema({ limit, query: { default: '靴'.repeat(70) } }, { required: ['limit'] });
const FILES = {
  ...actorFiles('clean', inputSchema({ limit: { ...limit, minimum: 1 } })),
  ...actorFiles('noted', inputSchema({ limit })),
  ...actorFiles('warned', inputSchema({ query: { default: 'boots' } })),
  ...actorFiles('failing', failing),
  ...actorFiles('unknown', inputSchema({ code: { pattern: '^(?=a)b' } }, { required: ['code'] })),
  'empty/notes.txt': '',
};
const manyActors = () =>
  folderWith(
    Object.assign({}, ...Array.from({ length: 200 }, (_, n) => actorFiles(`${'長'.repeat(n % 30)}${n}`, failing))),
  );

test.each([
  ['warned', 0],
  ['failing', 1],
  ['warned --fail-on warning', 1],
  ['noted --fail-on warning', 0],
  ['noted --fail-on note', 1],
  ['failing --fail-on never', 0],
  ['clean unknown', 0],
  ['clean gone --fail-on undetermined', 1],
  ['unknown', 2],
  ['empty', 2],
  ['empty --fail-on never', 2],
  ['clean --formt json', 2],
  ['clean --owner a/b', 2],
])('check %s exits with %i', async (line, code) => {
  const result = await firstcall(line.split(' '), { cwd: folderWith(FILES) });
  expect(result.code).toBe(code);
  expect(result.stderr).not.toMatch(/unexpected error|\n\s+at /);
});

test('the view is a row for each Actor, the findings worst first, then the totals', async () => {
  const { stdout } = await firstcall(['warned', 'failing', 'gone'], { cwd: folderWith(FILES) });
  const landmarks = [
    /^Target +Daily test +Agent \{\}/,
    /user\/failing +passes +refused +refused +1 +1\n/,
    /error required-with-default \(1\)\n {2}failing\/\.actor\/input_schema\.json:6:5\n/,
    /warning silent-subject \(2\)/,
    /Could not tell\n {2}gone: there is no such file or folder/,
    /3 targets, \d+ calls: 1 error, 2 warnings, 4 notes\./,
  ].map((landmark) => stdout.search(landmark));
  expect(landmarks).not.toContain(-1);
  expect(landmarks).toEqual(landmarks.toSorted((a, b) => a - b));
  expect(stdout).not.toContain('note blank-subject');
  expect(stripVTControlCharacters(stdout)).toBe(stdout);
});

test('--verbose lists the notes', async () => {
  expect((await firstcall(['noted', '--verbose'], { cwd: folderWith(FILES) })).stdout).toContain(
    'note value-rewritten',
  );
});

test('200 Actors with wide names fit 80 columns, and each piece of advice is given once', async () => {
  const { stdout } = await firstcall([], { cwd: manyActors() });
  const lines = stdout.split('\n');
  expect(new Set(lines.slice(0, 201).map((line) => stringWidth(line)))).toEqual(new Set([80]));
  expect(lines.filter((line) => stringWidth(line) > 80 && !/\.json:\d+:\d+$/.test(line))).toEqual([]);
  expect(stdout.match(/Fix:/g)).toHaveLength(2);
});

test("an author's escape codes stay text in check, show, call and fix", async () => {
  const name = 'query\x1b[2J\x9b0m';
  const schema = inputSchema({ [name]: { default: name, description: name } }, { required: [name] });
  const cwd = folderWith(actorFiles('a', schema, { name, description: name }));
  const commands = ['check --verbose', 'show a', 'call a --id prefill', 'fix --subjects ask'];
  for (const { stdout } of await Promise.all(commands.map((line) => firstcall(line.split(' '), { cwd })))) {
    expect(stdout).toContain('\\u001b[2J');
    expect(stdout).not.toMatch(/(?!\n)\p{Cc}/u);
  }
});

test.skipIf(!hasTerminal)('a terminal gets its own width, and colour unless NO_COLOR is set', async () => {
  const options = { cwd: folderWith(FILES), columns: 100 };
  const [plain, painted] = await Promise.all(
    [{ NO_COLOR: '1' }, {}].map(async (env) => (await onTerminal(['failing'], { ...options, env })).screen),
  );
  expect(painted).not.toBe(plain);
  expect(stripVTControlCharacters(painted)).toBe(plain);
  expect(plain.indexOf('\n')).toBe(100);
});

test('a closed pipe is no error, and the exit code still tells', async () => {
  const { child, done } = start(['--format', 'json'], { cwd: manyActors() });
  child.stdout.once('data', () => child.stdout.destroy());
  const { code, stderr } = await done;
  expect([code, stderr.replace(/^Checking: .*\n/gm, '')]).toEqual([1, '']);
});

test('--format json prints what the library returns', async () => {
  const { report } = await firstcallJson(['check', 'examples/vehicle-lookup']);
  expect(report).toEqual(JSON.parse(JSON.stringify(await check(await loadTargets('examples/vehicle-lookup')))));
});
