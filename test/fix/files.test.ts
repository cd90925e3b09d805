import {
  chmodSync,
  chownSync,
  cpSync,
  linkSync,
  lstatSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { applyFix } from '../../src/index.js';
import { editJson } from '../../src/json/edit.js';
import { errorsOf, reportsAt } from '../support/checking.js';
import { actorFiles, CORPUS, folderWith, inputSchema, OTHER_OWNER } from '../support/fixtures.js';
import { anySchema } from '../support/generators.js';
import { fixAll, plansAt } from './plans.js';

const SCHEMA = 'a/.actor/input_schema.json';
const limit = { type: 'integer', default: 5 };
const faulty = inputSchema({ limit, query: { default: 'bóty', maxLength: 9 } }, { required: ['query', 'limit'] });
const mended = inputSchema(
  {
    limit,
    query: { description: 'A field. Must be at most 9 characters.', prefill: 'bóty', maxLength: 9, pattern: '\\S' },
  },
  { required: ['query'] },
);
const ask = { subjects: 'ask' };

test.each([
  ['two spaces', (value) => `${JSON.stringify(value, null, 2)}\n`],
  ['one line', (value) => JSON.stringify(value)],
  ['a BOM, CRLF and tabs', (value) => `\ufeff${JSON.stringify(value, null, '\t').replaceAll('\n', '\r\n')}`],
  ['escapes', (value) => JSON.stringify(value, null, 4).replace('ó', '\\u00f3').replace(': 5', ': 5.0')],
  ['comments', (value) => `// top\n${JSON.stringify(value, null, 2).replace('"default": 5', '"default": 5, // few')}`],
])('a file with %s keeps every other byte', async (_, spell) => {
  const folder = folderWith(actorFiles('a', spell(faulty)));
  await fixAll(folder, ask);
  expect(readFileSync(join(folder, SCHEMA), 'utf8')).toBe(spell(mended));
});

test('an inline schema is edited in its actor.json', async () => {
  const definition = (input) => JSON.stringify({ name: 'a', input, version: '0.1' }, null, 2);
  const folder = folderWith({ '.actor/actor.json': definition(faulty) });
  await fixAll(folder, ask);
  expect(readFileSync(join(folder, '.actor/actor.json'), 'utf8')).toBe(definition(mended));
});

describe('a file that Actors share', () => {
  function monorepo() {
    const folder = folderWith({
      'a/.actor/actor.json': { input: '../../shared.json' },
      'b/.actor/actor.json': { input: './link.json' },
      'shared.json': faulty,
    });
    symlinkSync('../../shared.json', join(folder, 'b/.actor/link.json'));
    return folder;
  }

  test('is edited once', async () => {
    const folder = monorepo();
    expect(await fixAll(folder, ask)).toMatchObject([{ targets: ['user/a', 'user/b'] }]);
    expect(JSON.parse(readFileSync(join(folder, 'shared.json'), 'utf8'))).toEqual(mended);
  });

  test('keeps its mode, and the link through which it is written', async () => {
    const folder = monorepo();
    chmodSync(join(folder, 'shared.json'), 0o640);
    expect(await fixAll(join(folder, 'b'), ask)).toHaveLength(1);
    expect(statSync(join(folder, 'shared.json')).mode & 0o777).toBe(0o640);
    expect(lstatSync(join(folder, 'b/.actor/link.json')).isSymbolicLink()).toBe(true);
  });

  test('keeps a field on which their configs differ', async () => {
    const [{ skipped, after }] = await plansAt(monorepo(), { config: { targets: { b: { subjects: ['limit'] } } } });
    expect([skipped[0].field, JSON.parse(after).required]).toEqual(['limit', ['query', 'limit']]);
  });
});

test('hard links stay one file, which is edited once', async () => {
  const folder = folderWith({ ...actorFiles('a', faulty), 'b/.actor/actor.json': { input: './input_schema.json' } });
  const twin = join(folder, 'b/.actor/input_schema.json');
  linkSync(join(folder, SCHEMA), twin);
  expect(await fixAll(folder, ask)).toHaveLength(1);
  expect([statSync(twin).nlink, JSON.parse(readFileSync(twin, 'utf8'))]).toEqual([2, mended]);
});

test('a file keeps its owner', async () => {
  const folder = folderWith(actorFiles('a', faulty));
  chownSync(join(folder, SCHEMA), OTHER_OWNER.uid, OTHER_OWNER.gid);
  expect(await fixAll(folder, ask)).toHaveLength(1);
  expect(statSync(join(folder, SCHEMA))).toMatchObject(OTHER_OWNER);
});

test.each([
  ['[]', '["query"]'],
  ['["a"]', '["a", "query"]'],
  ['[\n\t\t"a" // first\n\t]', '[\n\t\t"a", // first\n\t\t"query"\n\t]'],
  ['[ "a", ]', '[ "a", "query", ]'],
])('a name joins the list %j in its layout', (before, after) => {
  const edit = { path: ['required'], addItem: 'query' };
  expect(editJson(`{"required": ${before}}`, [edit])).toBe(`{"required": ${after}}`);
});

test('a file that changed after it was read is not overwritten', async () => {
  const folder = folderWith(actorFiles('a', faulty));
  const [plan] = await plansAt(folder);
  writeFileSync(join(folder, SCHEMA), 'newer');
  expect(() => applyFix(plan)).toThrow('has changed since it was read');
  expect(readFileSync(join(folder, SCHEMA), 'utf8')).toBe('newer');
});

const errorNames = (reports) =>
  reports.flatMap((report) => errorsOf(report).map(({ rule, field }) => `${report.path} ${rule} ${field}`));

/** No new error but a chosen one, no repaired finding left, and nothing for a second run to do. Gives the number of files written. */
async function expectSoundRepairs(folder, subjects) {
  const before = new Set(errorNames(await reportsAt(folder)));
  const plans = await fixAll(folder, { subjects });
  const reports = await reportsAt(folder);
  const chosen = plans.flatMap(({ path, repairs }) =>
    repairs.flatMap(({ field, brings = [] }) => brings.map((rule) => `${path} ${rule} ${field}`)),
  );
  expect(errorNames(reports).filter((name) => !before.has(name) && !chosen.includes(name))).toEqual([]);
  for (const { path, repairs } of plans) {
    const { findings } = reports.find((report) => report.path === path);
    const isRepaired = ({ rule, field }) =>
      repairs.some((repair) => repair.field === field && repair.mends.includes(rule));
    expect(findings.filter(isRepaired)).toEqual([]);
  }
  expect((await fixAll(folder, { subjects })).map(({ path, repairs }) => ({ path, repairs }))).toEqual([]);
  return plans.length;
}

describe.each([undefined, 'ask', 'example'])('with subjects: %s, the repairs are sound', (subjects) => {
  test('on generated schemas', async () => {
    const files = (await fc.sample(anySchema, { numRuns: 60, seed: 17 })).map((schema, n) =>
      actorFiles(`a${n}`, schema),
    );
    expect(await expectSoundRepairs(folderWith(Object.assign({}, ...files)), subjects)).toBeGreaterThan(10);
  });

  test('on the corpus', async () => {
    const folder = folderWith();
    cpSync(CORPUS, folder, { recursive: true, dereference: true });
    expect(await expectSoundRepairs(folder, subjects)).toBeGreaterThan(3);
  });
});
