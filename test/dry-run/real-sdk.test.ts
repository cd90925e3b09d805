// Each Actor here runs twice, in the sandbox and in Node on the real packages, and the facts must agree.
import { symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { prepareDryRun } from '../../src/dry-run/index.js';
import { openRunner } from '../../src/run/runner/index.js';
import { loadTargets } from '../../src/sources/load.js';
import { folderWith } from '../support/fixtures.js';
import { INPUT, onSdk, repositoryWith } from './support.js';

const CLIENTS = `
const attempt = (work) => work().then((value) => ({ value }), (error) => ({ failed: error.name }));
await Actor.pushData([
  await attempt(async () => (await fetch('https://example.com/f?' + new URLSearchParams({ q: input.query }))).status),
  await attempt(async () => (await axios.create({ baseURL: 'https://example.com/v1/' }).get('/a', { params: { q: input.query } })).data),
  await attempt(async () => (await axios.post('https://example.com/p', { q: input.query })).status),
  await attempt(async () => (await gotScraping({ url: 'https://example.com/g', searchParams: { n: 1 }, retry: { limit: 0 } })).statusCode),
]);`;
const CLIENT_IMPORTS = "import axios from 'axios'; import { gotScraping } from 'got-scraping';";

const CRAWLER = `
await new CheerioCrawler({
  maxRequestRetries: 1,
  requestHandler: ({ $, request, pushData }) => pushData({ label: request.label, title: $('title').text(), links: $('a').length }),
}).run([{ url: 'https://example.com/s?q=' + encodeURIComponent(input.query), label: 'SEARCH' }]);`;
const CRAWLER_IMPORTS = "import { CheerioCrawler } from '@crawlee/cheerio';";

const BUILT_INS = `
const url = new URL('../a b?x=1', 'https://example.com/c/d/');
url.searchParams.set('q', input.query);
await Actor.pushData({
  url: url.href,
  hash: createHash('sha256').update(input.query).digest('hex'),
  base64: Buffer.from('é' + input.query).toString('base64'),
  path: path.join('a', '..', 'b.json'),
  number: (1234.5).toLocaleString('en-US'),
  date: new Date(0).toLocaleDateString('de-DE', { timeZone: 'UTC' }),
  price: new Intl.NumberFormat('de-DE').format(1234.5),
  copy: structuredClone({ list: [1] }),
  heading: load('<h1>' + input.query + '</h1>')('body h1').text(),
  parsed: z.object({ query: z.string(), limit: z.number().default(3) }).parse(input),
});
await Actor.setValue('OUTPUT', { done: true });
await Actor.exit('Saved one row');`;
const BUILT_IN_IMPORTS =
  "import { createHash } from 'node:crypto'; import path from 'node:path'; import { load } from 'cheerio'; import { z } from 'zod';";

const CASES = [
  ['a guard', onSdk("if (!input.mode)\nthrow new RangeError('Give a mode.');")],
  ['a read of undefined', onSdk('const size = input.mode.length;')],
  ['text that is not JSON', onSdk('JSON.parse(input.query);')],
  [
    'a read of a dataset with a blank id',
    onSdk("Object.keys((await (await Actor.openDataset('')).getData()).items[0]);"),
  ],
  ['require in an ES module', onSdk("require('fs');")],
  ['__dirname in an ES module', onSdk('console.log(__dirname);')],
  ['Actor.fail', onSdk("await Actor.fail('No mode.');")],
  [
    'a throw in Actor.main',
    "import { Actor } from 'apify';\nawait Actor.main(async () => {\nawait Actor.getInput();\nthrow new Error('No.');\n});",
  ],
  ['an exit in finally', onSdk("try {\nthrow new Error('Lost.');\n} finally {\nawait Actor.exit();\n}")],
  [
    'a rejection that nobody handles',
    onSdk(
      "[1].forEach(async () => {\nthrow new Error('Dropped.');\n});\nawait new Promise((done) => setTimeout(done, 50));",
    ),
  ],
  ['built-ins and libraries', onSdk(BUILT_INS, BUILT_IN_IMPORTS)],
  ['HTTP clients', onSdk(CLIENTS, CLIENT_IMPORTS), 'empty-object'],
  ['HTTP clients with a failing upstream', onSdk(CLIENTS, CLIENT_IMPORTS), 'server-error'],
  ['a crawler', onSdk(CRAWLER, CRAWLER_IMPORTS), 'empty-object'],
  ['a crawler with a failing upstream', onSdk(CRAWLER, CRAWLER_IMPORTS), 'server-error'],
];

/** Node's words for a CommonJS name in an ES module differ from version to version. */
const firstWords = (message) => /^(require|__dirname) is not defined/.exec(message)?.[0] ?? message.split('\n')[0];

const comparable = ({ status, exitCode, statusMessage, crawl, rows, records, thrown, requests, doubt }) => ({
  ...{ status, exitCode, statusMessage, crawl, rows, doubt },
  hasOutput: records.includes('OUTPUT'),
  thrown: thrown && { name: thrown.name, message: firstWords(thrown.message), line: thrown.location?.line },
  requests: requests.map(({ method, url, body }) => [method, url, body || undefined]),
});

test.each(CASES)('agrees with the real SDK on %s', async (_, code, upstream = undefined) => {
  const folder = folderWith(repositoryWith({ 'actor/main.js': code }));
  symlinkSync(resolve('node_modules'), join(folder, 'node_modules'), 'junction');
  const [target] = await loadTargets(join(folder, 'actor'));
  const [dry, real] = await Promise.all(
    [prepareDryRun, openRunner].map(async (open) => {
      const runner = await open(target);
      return runner.run(INPUT, { upstream }).finally(() => runner.close(true));
    }),
  );
  expect(real.doubt).toBeUndefined();
  expect(comparable(dry)).toEqual(comparable(real));
});
