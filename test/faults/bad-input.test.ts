import { execFileSync } from 'node:child_process';
import { readdirSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { loadReport } from '../../src/config/saved-report.js';
import { loadTargets, simulateCall, UserError } from '../../src/index.js';
import { LIMITS } from '../../src/system/limits.js';
import { actorWith, errorsOf, findingsOf, reportOn, reportsAt } from '../support/checking.js';
import { actorFiles, CORPUS, folderWith, inputSchema } from '../support/fixtures.js';

const sound = inputSchema({ limit: { type: 'integer' } });
const nested = (levels) => '['.repeat(levels) + ']'.repeat(levels);

/** The one error of an Actor with these files. Its neighbour must be checked all the same. */
async function onlyError(files) {
  const [bad, good] = await reportsAt(folderWith({ ...files, ...actorFiles('good', sound) }));
  expect(good.calls.length).toBeGreaterThan(3);
  expect(errorsOf(bad)).toMatchObject([{ rule: 'invalid-schema' }]);
  const [{ location, message }] = errorsOf(bad);
  return `${location.file.split('/').at(-1)}:${location.line}:${location.column}: ${message}`;
}

test.each([
  ['nothing', '', ':1:1: input_schema.json is empty.'],
  ['whitespace', ' \r\n', 'is empty'],
  ['a list', '[]', ':1:1: The input schema must be a JSON object.'],
  ['null', 'null', 'must be a JSON object'],
  ['text', '"schema"', 'must be a JSON object'],
  [
    'a missing comma',
    '{\n  "a": 1\n  "b": 2\n}',
    ':3:3: input_schema.json is not valid JSON: a comma or colon is missing',
  ],
  ['a missing brace', '{\n  "a": {\n}', 'it ends too early'],
  ['a second root', '{}\n{}', ':2:1: input_schema.json is not valid JSON: unexpected "{".'],
  ['a bare word', '{\n  "a": True\n}', ':2:8: input_schema.json is not valid JSON: unexpected word'],
  ['a merge conflict', '{\n<<<<<<< HEAD\n}', ':2:1: input_schema.json is not valid JSON: unexpected "<".'],
  ['curly quotes', '{ “a”: 1 }', ':1:3: input_schema.json is not valid JSON: unexpected "“".'],
  ['bytes', Buffer.from([0x89, 0x50, 0x4e, 0x47]), 'is not UTF-8 text'],
  ['fields as a list', { ...sound, properties: [] }, 'properties must be object'],
  ['a field that is null', { ...sound, properties: { a: null } }, ':6:5: Field schema.properties.a must be object'],
])('a schema file that holds %s', async (_, content, words) => {
  expect(await onlyError(actorFiles('bad', content))).toContain(words);
});

test.each([
  [
    'points to a missing file',
    { name: 'bad', input: './gone.json' },
    'actor.json:3:3: "input" points to "./gone.json"',
  ],
  ['points to a folder', { input: '..' }, 'it is not a regular file'],
  ['has a number for a schema', { input: 5 }, 'actor.json:2:3: The input schema must be a JSON object'],
  ['is a list', [], 'actor.json:1:1: actor.json must hold a JSON object'],
  ['is cut short', '{"name": ', 'actor.json is not valid JSON'],
])('an actor.json that %s', async (_, content, words) => {
  expect(await onlyError({ 'bad/.actor/actor.json': content })).toContain(words);
});

test.skipIf(process.platform === 'win32')('a named pipe is not waited on', async () => {
  const folder = folderWith();
  execFileSync('mkfifo', [join(folder, 'INPUT_SCHEMA.json')]);
  expect(errorsOf((await reportsAt(folder))[0])[0].message).toContain('not a regular file');
});

test('each broken Actor of the corpus gets a finding with its place', async () => {
  const reports = await reportsAt(join(CORPUS, 'broken'));
  expect(reports).toHaveLength(readdirSync(join(CORPUS, 'broken')).length);
  for (const { name, findings } of reports) {
    const told = findings.filter(({ rule, location }) => /invalid-schema|not-strict-json/.test(rule) && location);
    expect(told.length, name).toBeGreaterThan(0);
  }
});

test('a pattern that runs away on its own prefill is reported, and its calls are not judged', async () => {
  const report = await reportOn({ query: { pattern: '^(a+)+$', prefill: `${'a'.repeat(60)}!` } });
  expect(findingsOf(report, 'runaway-pattern')).toHaveLength(1);
  expect(report.calls[0]).toMatchObject({ id: 'prefill', undetermined: expect.stringContaining('takes too long') });
  expect(errorsOf(report)).toEqual([]);
});

test.each(['', '// loose\n'])('__proto__ and constructor pollute nothing (%j)', async (start) => {
  const value = JSON.parse('{"__proto__": {"polluted": 1}, "constructor": {"prototype": {"polluted": 1}}}');
  const holder = { type: 'object', default: value, prefill: value };
  const fields = { ['__proto__']: holder, constructor: holder, plain: holder };
  const [report] = await reportsAt(folderWith(actorFiles('a', start + JSON.stringify(inputSchema(fields)))), {
    config: { hosts: ['all'], targets: { a: { samples: value } } },
  });
  simulateCall(actorWith(fields), value);
  expect(findingsOf(report, 'reserved-field').map(({ field }) => field)).toEqual(['__proto__', 'constructor']);
  expect([{}.polluted, Object.polluted]).toEqual([undefined, undefined]);
});

test.each([
  ['', 'holds no Actor'],
  ['gone', 'no such file or folder'],
  ['*.json', 'matches no Actor'],
])('no target at %j is an error', async (path, words) => {
  const loading = loadTargets(join(folderWith({ 'package.json': {} }), path));
  await expect(loading).rejects.toThrow(UserError);
  await expect(loading).rejects.toThrow(words);
});

describe('limits', () => {
  test('of file size', async () => {
    expect(await onlyError(actorFiles('bad', ' '.repeat(LIMITS.schemaFileBytes + 1)))).toContain('limit of 8 MB');
  });

  test('of the size up to which comments are read', async () => {
    const padding = ' '.repeat(LIMITS.looseFileBytes);
    expect(await onlyError(actorFiles('bad', `{\n// why\n}${padding}`))).toMatch(/:2:1: .* up to 1 MB/);
    expect(await onlyError(actorFiles('bad', `{${padding}\n"a": [`))).toMatch(/:2:7: .* ends too early/);
  });

  test("of Apify's own on a schema's size", async () => {
    const padded = (bytes) => actorFiles('bad', JSON.stringify(sound).padEnd(bytes));
    expect(await onlyError(padded(512_001))).toContain('at most 512000');
    expect(errorsOf((await reportsAt(folderWith(padded(512_000))))[0])).toEqual([]);
  });

  test("of a report's size", () => {
    const file = join(folderWith({ 'report.json': '' }), 'report.json');
    truncateSync(file, LIMITS.reportFileBytes + 1);
    expect(() => loadReport(file)).toThrow('limit of 500 MB');
  });

  test.each([
    ['just past it', nested(LIMITS.nesting + 1)],
    ['far past it', nested(200_000)],
    ['far past it, with a comment', `// deep\n${nested(200_000)}`],
  ])('of nesting, %s', async (_, text) => {
    expect(await onlyError(actorFiles('bad', text))).toContain('limit of 64 levels');
  });

  test('of fields', async () => {
    const fields = (count) =>
      Object.fromEntries(Array.from({ length: count }, (_, n) => [`f${n}`, { type: 'boolean' }]));
    expect((await reportOn(fields(LIMITS.fields))).fields).toHaveLength(2000);
    expect(await reportOn(fields(LIMITS.fields + 1))).toMatchObject({
      undetermined: 'it has 2001 fields, and the limit is 2000',
      calls: [],
    });
  });
});
