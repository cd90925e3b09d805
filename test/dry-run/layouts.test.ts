import { join } from 'node:path';
import { expect, test } from 'vitest';
import { dryRunFiles } from '../../src/dry-run/index.js';
import { folderWith } from '../support/fixtures.js';
import { INPUT, onSdk, openCode, openFiles, openIn, placeOf, repositoryWith } from './support.js';

const GUARD =
  "export function check(input: { mode?: string }): void {\n  if (!input.mode) throw new Error('Give a mode.');\n}";

test('unbuilt TypeScript, with tsconfig paths, is traced to its source', async () => {
  const runner = await openFiles({
    'actor/package.json': { type: 'module', scripts: { start: 'node dist/main.js' } },
    'actor/tsconfig.json': { compilerOptions: { outDir: 'dist', paths: { '@/*': ['./src/*'] } } },
    'actor/src/main.ts': onSdk('check(input);', "import { check } from '@/check.js';"),
    'actor/src/check.ts': GUARD,
  });
  const { thrown } = await runner.run(INPUT);
  expect(thrown).toMatchObject({ name: 'Error', message: 'Give a mode.', isDeliberate: true });
  expect(placeOf(thrown.location)).toBe('actor/src/check.ts:2');
  expect(runner.sources.map(({ file }) => file.split('/').at(-1))).toEqual(['check.ts', 'main.ts']);
});

test("a workspace's package is taken from its source", async () => {
  const runner = await openCode('check(input);', "import { check } from '@shop/tools';", {
    'packages/tools/package.json': { name: '@shop/tools', exports: { '.': { import: './dist/index.js' } } },
    'packages/tools/src/index.ts': GUARD,
  });
  expect(placeOf((await runner.run(INPUT)).thrown.location)).toBe('packages/tools/src/index.ts:2');
});

test.each([
  ['gets its stand-in', {}, [INPUT]],
  ['does not get that of another version', { apify: '^2.3.0' }, []],
])('an alias of the SDK %s', async (_, others, rows) => {
  const runner = await openFiles({
    'actor/package.json': { type: 'module', dependencies: { ...others, sdk: 'npm:apify@^3.0.2' } },
    'actor/main.js': onSdk('await Actor.pushData(input);').replace("'apify'", "'sdk'"),
  });
  expect((await runner.run(INPUT)).rows).toEqual(rows);
});

test('CommonJS on SDK 2 reads its data files, which are then watched', async () => {
  const folder = folderWith(
    repositoryWith({
      'actor/package.json': { dependencies: { apify: '^2.3.0' } },
      'actor/site.json': '\ufeff{ "url": "https://example.com/" }',
      'actor/path.txt': 'search',
      'actor/main.js': `\ufeffconst Apify = require('apify');\r
        const path = require('fs').readFileSync(require('path').join(__dirname, 'path.txt'), 'utf8');\r
        if (require.main === module) Apify.main(async () => {\r
          const { query } = await Apify.getInput();\r
          const requestList = await Apify.openRequestList('start', [require('./site.json').url + path + '/' + query.length]);\r
          await new Apify.CheerioCrawler({ requestList, handlePageFunction: ({ $ }) => Apify.pushData({ title: $('h1').text() }) }).run();\r
        });`,
    }),
  );
  const runner = await openIn(folder);
  expect(await runner.run(INPUT, { upstream: 'empty-object' })).toMatchObject({
    status: 'SUCCEEDED',
    statusMessage: undefined,
    requests: [{ method: 'GET', url: 'https://example.com/search/9' }],
    rows: [{ title: '' }],
  });
  await runner.close(true);
  const watched = ['main.js', 'site.json', 'path.txt'].map((name) => join(folder, 'actor', name));
  expect(dryRunFiles(join(folder, 'actor'))).toEqual(expect.arrayContaining(watched));
});

test('an installed package is used only if it is plain JavaScript', async () => {
  const installed = (source) => ({
    'node_modules/shout/package.json': { name: 'shout', main: 'index.js' },
    'node_modules/shout/index.js': source,
  });
  const factsWith = async (files) =>
    (await openCode('await Actor.pushData({ text: shout(input.query) });', "import shout from 'shout';", files)).run(
      INPUT,
    );
  const plain = 'module.exports = (text) => text.toUpperCase();';
  expect(await factsWith(installed(plain))).toMatchObject({ rows: [{ text: 'GREEN TEA' }], doubt: undefined });
  for (const files of [installed(`require('net'); ${plain}`), {}]) {
    expect((await factsWith(files)).doubt).toEqual({ code: 'input-through-missing', data: { name: 'shout' } });
  }
});

test.each(['^3.23.0', '^4.0.0'])('zod %s works when it is not installed', async (zod) => {
  const runner = await openCode('z.object({ mode: z.string() }).parse(input);', "import { z } from 'zod';", {
    'actor/package.json': { type: 'module', dependencies: { zod } },
  });
  const { thrown, doubt } = await runner.run(INPUT);
  expect(doubt).toBeUndefined();
  expect(thrown.message).toContain(zod.startsWith('^3') ? 'Required' : 'expected string');
  expect(placeOf(thrown.location)).toBe('actor/main.js:2');
});

test.each([
  ['bad grammar', { 'actor/main.js': onSdk('\n\nconst = 1;') }, 'actor/main.js:4'],
  [
    'an export that is not there',
    {
      'actor/main.js': onSdk('gone();', "\nimport { gone } from './lib.js';"),
      'actor/lib.js': 'export const here = 1;',
    },
    'actor/main.js:2',
  ],
])('%s fails every run', async (_, files, place) => {
  const { status, thrown, doubt } = await (await openFiles(files)).run(INPUT);
  expect([status, thrown.name, placeOf(thrown.location), doubt]).toEqual(['FAILED', 'SyntaxError', place, undefined]);
});

test('a broken file that is never loaded fails nothing', async () => {
  const runner = await openCode("if (input.mode) await import('./rare.js');\nawait Actor.pushData({});", '', {
    'actor/rare.js': 'const = 1;',
  });
  expect((await runner.run(INPUT)).status).toBe('SUCCEEDED');
  expect((await runner.run({ mode: 'rare' })).thrown.name).toBe('SyntaxError');
});

test('an assignment to a constant fails only the run that reaches it', async () => {
  const runner = await openCode('const limit = 1;\nif (input.mode) limit = 2;\nawait Actor.pushData({ limit });');
  expect((await runner.run(INPUT)).rows).toEqual([{ limit: 1 }]);
  const { thrown } = await runner.run({ mode: 'more' });
  expect([thrown.name, placeOf(thrown.location)]).toEqual(['TypeError', 'actor/main.js:3']);
});

test.each([
  ['no-code', {}],
  ['python-code', { 'actor/main.py': 'print()' }],
])('%s is refused at once', async (code, files) => {
  const all = Object.entries(repositoryWith(files)).filter(([path]) => path !== 'actor/package.json');
  await expect(openIn(folderWith(Object.fromEntries(all)))).rejects.toMatchObject({ doubt: { code } });
});
