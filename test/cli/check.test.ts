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
  ['clean unknown', 2],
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

test('the view is the answer, the failing Actors, the findings worst first, the totals and the next command', async () => {
  const { stdout } = await firstcall(['warned', 'failing', 'noted', 'gone'], { cwd: folderWith(FILES) });
  const landmarks = [
    /^1 of 4 Actors fails an agent's first call\.\n1 could not be judged, 1 has only warnings, 1 is clean\./,
    /Actor +Daily test +Minimal +Main cause\nuser\/failing +starts +refused +required-with-default: limit\n\n/,
    /error required-with-default \(1 in 1 Actor\)\n {2}failing\/\.actor\/input_schema\.json:\d+:\d+\n/,
    /warning silent-subject \(2 in 2 Actors\)/,
    /Could not tell\n {2}gone: there is no such file or folder/,
    /4 Actors, \d+ calls: 1 error, 2 warnings, \d+ notes\./,
    /cli\.js check failing\n$/,
  ].map((landmark) => stdout.search(landmark));
  expect(landmarks).not.toContain(-1);
  expect(landmarks).toEqual(landmarks.toSorted((a, b) => a - b));
  expect(stdout).not.toContain('note blank-subject');
  expect(stripVTControlCharacters(stdout)).toBe(stdout);
});

test('--rule lists one rule, and is refused where it would do nothing', async () => {
  const cwd = folderWith(FILES);
  const [listed, unknown, json] = await Promise.all(
    [['silent-subject'], ['silent-subjekt'], ['silent-subject', '--format', 'json']].map((words) =>
      firstcall(['warned', 'failing', '--rule', ...words], { cwd }),
    ),
  );
  expect([listed.code, listed.stdout.match(/^(error|warning|note) [\w-]+/gm)]).toEqual([1, ['warning silent-subject']]);
  expect([unknown.code, unknown.stderr]).toEqual([2, expect.stringContaining('Did you mean "silent-subject"?')]);
  expect([json.code, json.stdout]).toEqual([2, '']);
});

test('200 Actors with wide names fit 80 columns, and each piece of advice is given once', async () => {
  const { stdout } = await firstcall([], { cwd: manyActors() });
  const lines = stdout.split('\n');
  expect(lines.length).toBeLessThanOrEqual(151);
  expect(lines.filter((line) => stringWidth(line) > 80 && !/\.json:\d+:\d+$|cli\.js/.test(line))).toEqual([]);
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
  const widest = Math.max(...plain.split('\n').map((line) => (line.includes('cli.js') ? 0 : stringWidth(line))));
  expect([widest > 80, widest <= 100]).toEqual([true, true]);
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
