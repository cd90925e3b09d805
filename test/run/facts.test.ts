import { join } from 'node:path';
import { expect, test } from 'vitest';
import { doubtInWords } from '../../src/doubts/index.js';
import { folderWith } from '../support/fixtures.js';
import { actor, bare, factsIn, project, runnerIn, upstream } from './actors.js';

const placeOf = (location) => location && `${location.file.split('/').slice(-2).join('/')}:${location.line}`;
const PUSH = `const fs = process.getBuiltinModule('fs');
  const folder = process.env.CRAWLEE_STORAGE_DIR + '/datasets/default';
  const push = (row) => { fs.mkdirSync(folder, { recursive: true }); fs.writeFileSync(folder + '/1.json', JSON.stringify(row)); };`;

test('a run gives its rows, records, charges, status message, exit and the keys that it read', async () => {
  const code = `const { query, userDatabase } = input;
    await Actor.pushData({ query });
    await Actor.setValue('OUTPUT', {});
    await Actor.charge({ eventName: 'row', count: 2 });
    await Actor.charge({ eventName: 'other' });
    await Actor.exit('Two\\nlines');`;
  const files = { '.actor/pay_per_event.json': { row: { eventPriceUsd: 0.5 } } };
  const runner = await runnerIn(project(actor('a', code, { files })));
  const facts = await runner.run({ query: 'tea', useDatabase: true });
  expect(facts).toMatchObject({
    status: 'SUCCEEDED',
    rows: [{ query: 'tea' }],
    records: ['OUTPUT'],
    charges: [
      { event: 'row', count: 2, priceUsd: 0.5 },
      { event: 'other', count: 1, priceUsd: undefined },
    ],
    hasPrices: true,
    statusMessage: 'Two\nlines',
    reads: ['query', 'userDatabase'],
    readsAll: false,
    requests: [],
    isUpstreamMadeUp: false,
    doubt: undefined,
  });
  expect(placeOf(facts.exitAt)).toBe('a/main.mjs:9');
  expect(runner.sources.map(({ text }) => text)).toEqual([expect.stringContaining(code)]);
});

test('an input that is cloned counts as read whole, and a large integer stays exact where that is asked for', async () => {
  const code = `structuredClone(input);
    const fs = await import('node:fs');
    fs.mkdirSync('storage/datasets/default', { recursive: true });
    fs.copyFileSync('storage/key_value_stores/default/INPUT.json', 'storage/datasets/default/1.json');
    process.exit();`;
  const input = { id: 1790000000000000123n };
  expect(await factsIn(project(actor('a', code)), { input, exact: true })).toMatchObject({
    rows: [input],
    readsAll: true,
  });
});

test('an error is placed in the source, however the run ends', async () => {
  const code = `const crash = () => input.missing.trim();
    if (input.how === 'throw') throw new RangeError('too big');
    if (input.how === 'main') await Actor.main(crash);
    if (input.how === 'finally') try { crash(); } finally { await Actor.exit(); }
    if (input.how === 'catch') try { crash(); } catch { await Actor.fail('Sorry'); }
    if (input.how === 'rethrow') try { await Actor.pushData(); } catch (error) { throw error; } finally { await Actor.exit(); }
    try { crash(); } catch {}
    await Actor.pushData({}); await Actor.exit();`;
  const runner = await runnerIn(project(actor('a', code)));
  const endings = await Promise.all(
    ['throw', 'main', 'finally', 'catch', 'rethrow', 'handled'].map(async (how) => {
      const { status, thrown, exitAt } = await runner.run({ how });
      return [status, thrown?.name, placeOf(thrown?.location), thrown?.isDeliberate, exitAt?.line];
    }),
  );
  expect(endings).toEqual([
    ['FAILED', 'RangeError', 'a/main.mjs:5', true, undefined],
    ['FAILED', 'TypeError', 'a/main.mjs:4', false, undefined],
    ['SUCCEEDED', 'TypeError', 'a/main.mjs:4', false, 7],
    ['FAILED', 'TypeError', 'a/main.mjs:4', false, 8],
    ['SUCCEEDED', 'ArgumentError', 'a/main.mjs:9', false, 9],
    ['SUCCEEDED', undefined, undefined, undefined, 11],
  ]);
});

test.each(['main.mjs', 'main.cjs', 'main.ts'])('a syntax error in %s is a plain failure', async (file) => {
  const { status, thrown, doubt } = await factsIn(project(bare('a', { [file]: '\nconst a = ;\n' })));
  expect([status, thrown.name, placeOf(thrown.location), doubt]).toEqual([
    'FAILED',
    'SyntaxError',
    `a/${file}:2`,
    undefined,
  ]);
});

test('TypeScript runs from its source, whatever build is on disk, and its errors are placed there', async () => {
  const files = {
    Dockerfile: 'FROM apify/actor-node:20\nENV REGION=eu\nCMD npm run start:prod --silent',
    'package.json': { type: 'module', scripts: { start: 'exit 3', 'start:prod': 'node dist/main.js' } },
    'dist/main.js': "throw new Error('stale')",
    'src/main.ts': "import { check } from './lib/check.js';\ncheck();",
    'src/lib/region.txt': 'not ',
    'src/lib/check.ts': `import { readFileSync } from 'node:fs';
      interface Unused {}
      export function check(): never {
        throw new Error(readFileSync(new URL('region.txt', import.meta.url)) + process.env.REGION!);
      }`,
  };
  const runner = await runnerIn(project(bare('a', files)));
  const { thrown } = await runner.run({});
  expect([thrown.message, placeOf(thrown.location), thrown.isDeliberate]).toEqual(['not eu', 'lib/check.ts:4', true]);
  expect(runner.sources.map(({ file }) => file.split('/').at(-1))).toEqual(['main.ts', 'check.ts']);
});

test('the config gives an Actor its command and variables, and the options win', async () => {
  const folder = project(
    bare('a', { 'main.js': '', 'other.cjs': `${PUSH} push([process.argv[2], process.env.A, process.env.B]);` }),
  );
  const config = { targets: { a: { command: 'node other.cjs config', env: { A: 'config', B: 'config' } } } };
  expect((await factsIn(folder, { config, env: { B: 'flag' } })).rows).toEqual([['config', 'config', 'flag']]);
  expect((await factsIn(folder, { config, command: 'node other.cjs flag' })).rows[0][0]).toBe('flag');
});

test.each([
  [
    { 'main.mjs': "import 'an-absent-package';" },
    /"an-absent-package" is not installed; list it in package.json and run `npm install`.*says: .*Cannot find package/,
  ],
  [{ 'main.ts': "import 'an-absent-package';" }, /"an-absent-package" is not installed/],
  [{ 'main.cjs': "const util = require('util'); util.isDate(1);" }, /may need another Node/],
  [{ 'main.mjs': "import a from './a.json' assert { type: 'json' };", 'a.json': '1' }, /may need another Node/],
  [{ 'main.ts': "import './generated.js';" }, /needs its own build.*generated\.js/],
  [{ 'package.json': { scripts: { start: 'node dist/main.js' } } }, /build the Actor first.*\.\/dist\/main\.js/],
  [{ 'package.json': { scripts: { start: 'an-absent-program' } } }, /"an-absent-program" is not installed/],
  [
    { 'main.cjs': "require('playwright-core').chromium.launch().catch(console.error)" },
    /finds no browser.*Executable doesn't exist/,
  ],
  [{ 'main.cjs': "setInterval(() => require('fs').writeSync(1, 'x'.repeat(2 ** 22)), 5)" }, /cap of 16 MB of log/],
  [{ 'main.cjs': "require('http').createServer().listen(0, '127.0.0.1')" }, /starts a server and waits/],
])('a run that shows nothing of the platform is a doubt that says why: %j', async (files, words) => {
  expect(doubtInWords((await factsIn(project(bare('a', files)))).doubt)).toMatch(words);
});

test.each([
  [{ 'package.json': { scripts: { start: '' } } }, /--command/],
  [{ 'package.json': '{ "main": ' }, /package\.json:1:\d+: /],
  [
    { 'main.js': '', '.actor/pay_per_event.json': { row: { eventPriceUsd: '0.01' } } },
    /:3:\d+: the price of "row" must be a number/,
  ],
])('an Actor that cannot be started says why: %j', async (files, words) => {
  await expect(runnerIn(join(project(bare('a', files)), 'a'))).rejects.toThrow(words);
});

test('a variable that the code insists on gets a stand-in only while the network is off', async () => {
  const code = `${PUSH}
    for (const name of ['SHOP_API_KEY', 'OTHER_TOKEN']) if (!process.env[name]) throw new Error(name + ' is missing');
    const input = JSON.parse(fs.readFileSync('storage/key_value_stores/default/INPUT.json'));
    if (input.picky) throw new Error('Bad key ' + process.env.SHOP_API_KEY);
    if (!(input.query ?? process.env.QUERY)) throw new Error('Give a query, or set QUERY');
    push({ debug: process.env.DEBUG_MODE ?? 'unset' });`;
  const folder = project(bare('a', { 'main.cjs': code }));
  const runner = await runnerIn(folder);
  expect(await runner.run({})).toMatchObject({ thrown: { message: 'Give a query, or set QUERY' }, doubt: undefined });
  expect((await runner.run({ query: 'tea' })).rows).toEqual([{ debug: 'unset' }]);
  expect((await runner.run({ picky: true })).doubt.code).toBe('variable-stood-in');
  expect((await factsIn(folder, { network: 'live' })).doubt).toMatchObject({
    code: 'variable-not-set',
    data: { name: 'SHOP_API_KEY' },
  });
});

test('code that quietly skips its work without a key gets a stand-in, and one that cannot use it is a doubt', async () => {
  const skips = project(bare('a', { 'main.cjs': `${PUSH} if (process.env.SEARCH_API_KEY) push({});` }));
  expect((await factsIn(skips)).rows).toEqual([{}]);
  const code = "JSON.parse(Buffer.from(process.env.ACCOUNT, 'base64'));";
  const decodes = project(bare('a', { 'main.cjs': code }, { environmentVariables: { ACCOUNT: '@account' } }));
  expect((await factsIn(decodes)).doubt).toMatchObject({ code: 'variable-stood-in', data: { names: ['ACCOUNT'] } });
});

test('a variable that is insisted on only after a request gets a stand-in too', async () => {
  const code = `${PUSH} fetch('${(await upstream()).http}').then(() =>
    process.env.SHOP_API_KEY ? push({}) : console.error('SHOP_API_KEY is not set'));`;
  expect((await factsIn(project(bare('a', { 'main.cjs': code })), { upstream: 'empty-list' })).rows).toEqual([{}]);
});

test('a package that another one lacks is a doubt though the error is caught, unless it was optional', async () => {
  const crawler = "try { require('optional'); } catch {} exports.start = () => require('absent-browser');";
  const factsAfter = (code) =>
    factsIn(
      folderWith(
        bare('a', { 'main.mjs': `import c from 'crawler'; ${code}`, 'node_modules/crawler/index.js': crawler }),
      ),
    );
  const [caught, unused] = await Promise.all([factsAfter('try { c.start(); } catch {}'), factsAfter('')]);
  expect(caught.doubt).toMatchObject({ code: 'package-not-installed', data: { name: 'absent-browser' } });
  expect(unused.doubt).toBeUndefined();
  const crashed = await factsAfter('try { c.start(); } catch {} const util = {}; util.query();');
  expect([crashed.doubt, crashed.thrown.name]).toEqual([undefined, 'TypeError']);
});

test("a browser crawler is stopped at its page, and the shell's word on that is not in the log", async () => {
  const file = 'node_modules/crawler/internals/browser-crawler.js';
  const files = {
    [file]: 'exports.BrowserCrawler = class { _runRequestHandler() {} };',
    'main.cjs': `const { BrowserCrawler } = require('./${file}'); console.log('Opening');
      new BrowserCrawler()._runRequestHandler({ request: { method: 'GET', url: 'https://example.com/' } });`,
  };
  const facts = await factsIn(folderWith(bare('a', files)), { command: 'node main.cjs' });
  expect(facts).toMatchObject({ status: 'STOPPED', requests: [{ url: 'https://example.com/' }], log: 'Opening\n' });
});
