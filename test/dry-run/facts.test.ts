import { expect, test } from 'vitest';
import { factsOf, INPUT, openCode, openFiles, placeOf } from './support.js';

const SEARCH = "await fetch('https://example.com/?q=' + encodeURIComponent(input.query));";

test('with no upstream, the run stops at its requests and no timeout fires', async () => {
  const facts = await factsOf(`setTimeout(() => { throw new Error('Too slow.'); }, 5000);\n${SEARCH}`);
  expect(facts).toMatchObject({
    status: 'STOPPED',
    requests: [{ method: 'GET', url: 'https://example.com/?q=green%20tea' }],
  });
  expect([facts.thrown, facts.doubt]).toEqual([undefined, undefined]);
});

test('reads are recorded, and logging the input is not reading it', async () => {
  expect(await factsOf('console.log(input); const { mode } = input;')).toMatchObject({
    reads: ['mode'],
    readsAll: false,
  });
  expect((await factsOf('const all = { ...input };')).readsAll).toBe(true);
});

test('an exit, a charge and a swallowed error are recorded', async () => {
  const facts = await factsOf(`try { null.x; } catch (error) { console.error(error.stack); }
    await Actor.pushData([{ n: 1 }, { n: 2 }], 'result');
    process.exit(3);`);
  expect(facts).toMatchObject({ status: 'FAILED', exitCode: 3, charges: [{ event: 'result', count: 2 }] });
  expect(facts.log).toContain("TypeError: Cannot read properties of null (reading 'x')");
  expect(placeOf(facts.exitAt)).toBe('actor/main.js:4');
});

test.each([
  ["throw 'Give a mode.';", 'Give a mode.', true],
  ['throw new Refusal();', 'Refused.', true],
  ['input.query.map(String);', 'input.query.map is not a function', false],
  ['missingName();', 'missingName is not defined', false],
])('%s is traced to its line', async (code, message, isDeliberate) => {
  const { thrown, doubt } = await factsOf(code, "class Refusal extends Error { constructor() { super('Refused.'); } }");
  expect([thrown.message, thrown.isDeliberate, placeOf(thrown.location), doubt]).toEqual([
    message,
    isDeliberate,
    'actor/main.js:2',
    undefined,
  ]);
});

test('a run that returns from Actor.main ends at that call', async () => {
  const runner = await openFiles({
    'actor/main.js': "import { Actor } from 'apify';\nActor.main(() => Actor.getInput());",
  });
  expect(placeOf((await runner.run(INPUT)).exitAt)).toBe('actor/main.js:2');
});

test('a rejection that is handled later ends nothing', async () => {
  const code =
    "let kept; const fail = () => (kept = Promise.reject(new Error('No.')));\nfail();\ntry { await kept; } catch {}";
  expect((await factsOf(code)).status).toBe('SUCCEEDED');
});

test('visits, typed text, other Actors and services are requests', async () => {
  const { status, requests } = await factsOf(
    `const page = await (await chromium.launch()).newPage();
    await page.goto('https://example.com/');
    await page.getByRole('searchbox').fill(input.query);
    await Actor.call('apify/other', { search: input.query });
    await new OpenAI().responses.create({ prompt: input.query });
    await new Promise((done) => https.get({ hostname: 'example.com', path: '/raw' }, done));`,
    "import { chromium } from 'playwright'; import OpenAI from 'openai'; import https from 'node:https';",
    'empty-object',
  );
  expect(status).toBe('SUCCEEDED');
  expect(requests.map(({ method, url, body }) => [method, url, body?.includes(INPUT.query)])).toEqual([
    ['GET', 'https://example.com/', undefined],
    ['TYPE', 'https://example.com/', true],
    ['CALL', 'apify:actor/apify/other', true],
    ['CALL', 'openai:responses.create', true],
    ['GET', 'https://example.com/raw', undefined],
  ]);
});

test.each([
  ["a missing package's data", "if (load().isOff) throw new Error('Off.');", 'depends-on-missing'],
  ['the input in a missing package', "if (load(input.query)) throw new Error('Bad.');", 'input-through-missing'],
  ['a missing global of Node', "if (new Blob(['a']).size !== 1) throw new Error('Odd.');", 'depends-on-missing'],
  ['a missing part of a stand-in', "if (Actor.somethingNew()) throw new Error('New.');", 'depends-on-missing'],
  [
    'a file that is not in the repository',
    "(await import('node:fs')).readFileSync('built.json');",
    'depends-on-missing',
  ],
  ['a server', 'load().listen(80);\nawait new Promise(() => {});', 'only-a-server'],
])('%s gives a doubt, and no finding', async (_, code, doubt) => {
  expect((await factsOf(code, "import load from 'not-installed';")).doubt?.code).toBe(doubt);
});

test('after the first request, such a throw only stops the run', async () => {
  const facts = await factsOf(
    `${SEARCH}\nif (load().isOff) throw new Error('Off.');`,
    "import load from 'not-installed';",
    'empty-object',
  );
  expect([facts.status, facts.thrown, facts.doubt]).toEqual(['STOPPED', undefined, undefined]);
});

test('a variable that the code insists on is set, and an optional one is not', async () => {
  const runner = await openCode(`const { REGION, SERVICE_KEY, SITE = 'https://example.com/' } = process.env;
    if (!SERVICE_KEY || !REGION) throw new Error('Not configured.');
    if (!input.query) throw new Error('Give a query.');
    await fetch(SITE);`);
  expect(await runner.run(INPUT)).toMatchObject({ requests: [{ url: 'https://example.com/' }], doubt: undefined });
  expect(await runner.run({})).toMatchObject({ thrown: { message: 'Give a query.' }, doubt: undefined });
});

test("a variable's stand-in value that is refused gives a doubt", async () => {
  const { doubt } = await factsOf(
    "if (!process.env.SERVICE_KEY?.startsWith('sk-')) throw new Error('Not configured.');",
  );
  expect(doubt).toEqual({ code: 'variable-needed', data: { names: ['SERVICE_KEY'] } });
});

test("code without the SDK gets its input and saves its rows through Apify's API", async () => {
  const runner = await openFiles({
    'actor/main.js': `const { APIFY_API_BASE_URL: api, ACTOR_DEFAULT_KEY_VALUE_STORE_ID: store, ACTOR_DEFAULT_DATASET_ID: dataset } = process.env;
      const body = await (await fetch(api + 'v2/key-value-stores/' + store + '/records/INPUT')).text();
      await fetch(api + 'v2/datasets/' + dataset + '/items', { method: 'POST', body });`,
  });
  expect(await runner.run(INPUT)).toMatchObject({ status: 'SUCCEEDED', rows: [INPUT], requests: [], readsAll: true });
});

test('code that does nothing with an unread input gives a doubt', async () => {
  const runner = await openFiles({ 'actor/main.js': "console.log('Hello');" });
  expect((await runner.run(INPUT)).doubt).toEqual({ code: 'input-never-read' });
});
