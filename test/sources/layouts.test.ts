import { symlinkSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { loadTargets } from '../../src/index.js';
import { reportsAt } from '../support/checking.js';
import { actorFiles, folderWith, inputSchema } from '../support/fixtures.js';

const [right, wrong] = [inputSchema({ right: {} }), inputSchema({ wrong: {} })];
const definition = (more = {}) => ({ actorSpecification: 1, name: 'named', version: '0.1', ...more });
const namesAt = async (paths, options = {}) => (await loadTargets(paths, options)).map(({ name }) => name);

const LAYOUTS = [
  ['input as a path', { '.actor/actor.json': definition({ input: './in.json' }) }, '.actor/in.json'],
  ['inputSchema as a path', { '.actor/actor.json': definition({ inputSchema: 'in.json' }) }, '.actor/in.json'],
  ['a path out of .actor', { '.actor/actor.json': definition({ input: '../s/in.json' }) }, 's/in.json'],
  ['a path in another letter case', { '.actor/actor.json': definition({ input: './IN.json' }) }, '.actor/in.json'],
  [
    'input before inputSchema',
    { '.actor/actor.json': definition({ inputSchema: wrong, input: 'in.json' }) },
    '.actor/in.json',
  ],
  [
    'a path before the legacy places',
    { '.actor/actor.json': definition({ input: 'in.json' }), 'INPUT_SCHEMA.json': wrong },
    '.actor/in.json',
  ],
  ['no pointer', { '.actor/actor.json': definition() }, '.actor/INPUT_SCHEMA.json'],
  ['a null pointer', { '.actor/actor.json': definition({ input: null }) }, 'INPUT_SCHEMA.json'],
  ['the root alone', {}, 'INPUT_SCHEMA.json'],
  ['the root in lower case', {}, 'input_schema.json'],
  ['the root in mixed case', {}, 'Input_Schema.JSON'],
  ['.actor without actor.json', {}, '.actor/input_schema.json'],
  ['.actor before the root', { 'INPUT_SCHEMA.json': wrong }, '.actor/INPUT_SCHEMA.json'],
  ['upper case before lower case', { '.actor/input_schema.json': wrong }, 'INPUT_SCHEMA.json'],
  ['.Actor/Actor.json', { '.Actor/Actor.json': definition({ input: 'in.json' }) }, '.Actor/in.json'],
  ['apify.json', { 'apify.json': { name: 'old', input: 'other.json' }, 'other.json': wrong }, 'INPUT_SCHEMA.json'],
  ["a build's copy", { 'dist/INPUT_SCHEMA.json': wrong }, 'INPUT_SCHEMA.json'],
];

test.each(LAYOUTS)('one Actor, by the file that Apify would use: %s', async (_, files, schemaFile) => {
  const folder = folderWith({ ...files, [schemaFile]: right });
  const reports = await reportsAt(folder);
  expect(reports.map(({ path }) => relative(folder, resolve(path)))).toEqual([schemaFile]);
  expect(reports[0].fields.map(({ name }) => name)).toEqual(['right']);
  expect(reports[0].findings.filter(({ severity }) => severity !== 'note')).toEqual([]);
});

test.each(['input', 'inputSchema'])('findings in an inline %s point into actor.json', async (key) => {
  const schema = inputSchema({ limit: { type: 'integer', default: 1 } }, { required: ['limit'] });
  const text = JSON.stringify(definition({ [key]: schema }), null, 2);
  const [{ findings }] = await reportsAt(folderWith({ '.actor/actor.json': text }));
  const { file, line, column } = findings[0].location;
  expect(file).toMatch(/\.actor\/actor\.json$/);
  expect(text.split('\n')[line - 1].slice(column - 1)).toBe('"limit"');
});

test('an Actor with no schema is a tool with no arguments', async () => {
  const [report] = await reportsAt(folderWith({ '.actor/actor.json': definition({ description: 'Pings.' }) }));
  expect(report).toMatchObject({ name: 'user/named', fields: [], findings: [] });
  expect(report.tool.description).toContain('Pings.');
  expect(report.calls.find(({ id }) => id === 'empty').predicted.verdict).toBe('accepted');
});

test('the name is that in actor.json, else in apify.json, else that of the folder', async () => {
  const folder = folderWith({
    'a/.actor/actor.json': definition(),
    'b/apify.json': { name: 'someone/old' },
    'c/INPUT_SCHEMA.json': right,
  });
  expect(await namesAt(folder, { owner: 'ann' })).toEqual(['ann/named', 'ann/old', 'ann/c']);
});

describe('a portfolio', () => {
  const portfolio = () =>
    folderWith({
      ...actorFiles('one', right),
      'deep/er/still/two/INPUT_SCHEMA.json': right,
      'one/node_modules/pkg/INPUT_SCHEMA.json': wrong,
      'one/storage/kv/INPUT_SCHEMA.json': wrong,
      '.git/x/INPUT_SCHEMA.json': wrong,
      'package.json': { name: 'portfolio' },
    });

  test('is searched at any depth, but not in packages, storage or version control', async () => {
    expect(await namesAt(portfolio())).toEqual(['user/two', 'user/one']);
  });

  test.each(['**/*.json', '**/input_schema.json', '**', '{one,deep}'])('is matched by the glob %s', async (glob) => {
    const folder = portfolio();
    for (const start of [folder, relative('.', folder)]) {
      expect((await namesAt(`${start}/${glob}`)).sort()).toEqual(['user/one', 'user/two']);
    }
  });

  test('counts an Actor once, however often it is named', async () => {
    const one = join(portfolio(), 'one');
    const paths = ['', '.actor', '.actor/actor.json', '.actor/input_schema.json'].map((path) => join(one, path));
    for (const path of paths) expect(await namesAt(path)).toEqual(['user/one']);
    expect(await namesAt(paths)).toEqual(['user/one']);
  });

  test('is searched to the end despite links that loop or dangle', async () => {
    const folder = portfolio();
    symlinkSync(folder, join(folder, 'deep/loop'));
    symlinkSync('self', join(folder, 'self'));
    symlinkSync('gone', join(folder, 'dangling'));
    symlinkSync('one', join(folder, 'alias'));
    expect(await namesAt(folder)).toEqual(['user/two', 'user/one']);
    expect((await namesAt(`${folder}/**/*.json`)).sort()).toEqual(['user/one', 'user/two']);
  });

  test('includes an Actor that only a link leads to', async () => {
    const folder = folderWith();
    symlinkSync(join(portfolio(), 'one'), join(folder, 'linked'));
    expect(await namesAt(folder)).toEqual(['user/one']);
  });
});

test("a monorepo's shared schema serves each Actor, and is no Actor itself", async () => {
  const input = '../../../shared/input_schema.json';
  const folder = folderWith({
    'actors/a/.actor/actor.json': definition({ name: 'a', input }),
    'actors/b/.actor/actor.json': definition({ name: 'b', input }),
    'shared/input_schema.json': right,
  });
  const reports = await reportsAt(folder);
  expect(reports.map(({ name, fields }) => [name, fields[0].name])).toEqual([
    ['user/a', 'right'],
    ['user/b', 'right'],
  ]);
});

test('a schema file that is named outright is a target, whatever it is called', async () => {
  expect(await namesAt(join(folderWith({ 'draft.json': right }), 'draft.json'))).toEqual(['user/draft']);
});

const tools = [{ name: 'search', inputSchema: { type: 'object', properties: { q: { type: 'string' } } } }];

test.each([
  ['a list', tools],
  ['a result', { tools }],
  ['a JSON-RPC reply', { jsonrpc: '2.0', id: 1, result: { tools } }],
])('a saved listing may be %s', async (_, content) => {
  const reports = await reportsAt(join(folderWith({ 'tools.json': content }), 'tools.json'));
  expect(reports).toMatchObject([{ name: 'search', kind: 'tool', fields: [{ name: 'q' }] }]);
});
