import { Actor } from 'apify';
import { describe, expect, test } from 'vitest';
import { factsOf, INPUT, onSdk, openCode, openFiles, placeOf } from './support.js';

const run = async (files) => (await openFiles(files)).run(INPUT);
const UTIL = { 'actor/util.js': 'export const go = () => 1;', 'actor/lib/index.js': 'export const go = () => 1;' };
const importing = (path) => ({
  ...UTIL,
  'actor/main.js': onSdk('await Actor.pushData({ n: go() });', `import { go } from '${path}';`),
});
const withSdk = (apify) => ({ 'actor/package.json': { type: 'module', dependencies: { apify } } });
const dockerfile = (lines) => ({
  'actor/Dockerfile': `FROM apify/actor-node:22\nCOPY . ./\n${lines}\nCMD node main.js`,
});

describe('what plain Node refuses', () => {
  test.each([
    ['./gone.js', "Cannot find module '/usr/src/app/actor/gone.js' imported from /usr/src/app/actor/main.js"],
    ['./Util.js', "Cannot find module '/usr/src/app/actor/Util.js'"],
    ['./util', "Cannot find module '/usr/src/app/actor/util'"],
    ['./lib', "Directory import '/usr/src/app/actor/lib' is not supported"],
  ])('an import of %s fails', async (path, words) => {
    const { status, thrown, doubt } = await run({ ...importing(path), ...dockerfile('RUN npm ci && npm --version') });
    expect([status, placeOf(thrown.location), doubt]).toEqual(['FAILED', 'actor/main.js:1', undefined]);
    expect(thrown.message).toContain(words);
  });

  test.each([
    ['tsx', { 'actor/package.json': { type: 'module', scripts: { start: 'tsx main.js' } } }],
    ['a script that runs on install', { 'actor/package.json': { type: 'module', scripts: { postinstall: 'make' } } }],
    ['a build step', dockerfile('RUN node generate.js')],
    ['a copy to another place', dockerfile('COPY lib/index.js ./Util.js')],
    ['a loader', dockerfile('ENV NODE_OPTIONS="--import tsx"')],
    ['an ignored file', { '.gitignore': 'Util.js\nutil\n' }],
  ])('no import is blamed where there is %s', async (_, files) => {
    for (const path of ['./util', './Util.js']) {
      expect((await run({ ...importing(path), ...files })).thrown).toBeUndefined();
    }
  });

  test('a require of a missing file throws where it is reached', async () => {
    const runner = await openFiles({
      'actor/package.json': {},
      'actor/main.js': `const { Actor } = require('apify'); Actor.main(async () => {
        if ((await Actor.getInput()).mode) require('./gone');
        await Actor.pushData({}); });`,
    });
    expect((await runner.run(INPUT)).status).toBe('SUCCEEDED');
    const { thrown, doubt } = await runner.run({ mode: 'a' });
    expect([thrown.message, placeOf(thrown.location), doubt]).toEqual([
      "Cannot find module './gone'",
      'actor/main.js:2',
      undefined,
    ]);
  });

  test.each([
    "const require = createRequire(import.meta.url); require('fs');",
    "globalThis.require = createRequire(import.meta.url); require('fs');",
    "if (typeof require !== 'undefined' && require.main === module) throw new Error('No.');",
    "const __dirname = '/a'; [{}].map((module) => module.name + __dirname);",
  ])('a module may do this: %s', async (code) => {
    const facts = await factsOf(`${code} await Actor.pushData({});`, "import { createRequire } from 'node:module';");
    expect(facts.status).toBe('SUCCEEDED');
  });
});

describe("the SDK's members", () => {
  const typo = async (range) => (await openCode('await Actor.pushdata({});', '', withSdk(range))).run(INPUT);

  test('one that the SDK lacks is a TypeError, unless the SDK is newer than the stand-in', async () => {
    const { thrown, doubt } = await typo('^3.2.0');
    expect([thrown.name, thrown.message, doubt]).toEqual(['TypeError', 'Actor.pushdata is not a function', undefined]);
    expect((await typo('^3.99.0')).thrown).toBeUndefined();
  });

  test('every one of the real SDK is there', async () => {
    const names = [Actor, Actor.prototype, new Actor()].flatMap(Object.getOwnPropertyNames);
    const code = 'await Actor.pushData({ lacking: input.names.filter((name) => Actor[name] === undefined) });';
    expect((await (await openCode(code, '', withSdk('^3'))).run({ names })).rows).toEqual([{ lacking: [] }]);
  });
});

describe('what must not pass for a crash', () => {
  const REQUEST = "await fetch('https://example.com/?q=' + input.query);";

  test.each(["new URL('/s', process.env.BACKEND);", 'JSON.parse(process.env.ACCOUNT);'])(
    '%s is got past',
    async (code) => {
      expect((await factsOf(code + REQUEST)).requests).toHaveLength(1);
    },
  );

  test.each([
    'JSON.parse(process.env.ACCOUNT).email.trim();',
    'if (input.mode) JSON.parse(process.env.ACCOUNT).email.trim();',
    "if (input.mode) process.env.ACCOUNT.split(',');",
  ])('%s is a doubt', async (code) => {
    const { doubt } = await (await openCode(code + REQUEST)).run({ ...INPUT, mode: 'a' });
    expect(doubt).toEqual({ code: 'variable-needed', data: { names: ['ACCOUNT'] } });
  });

  test('an optional variable hides no crash', async () => {
    const { thrown, doubt } = await factsOf("const level = process.env.LEVEL ?? 'info'; input.mode.trim();");
    expect([thrown.name, doubt]).toEqual(['TypeError', undefined]);
  });

  test('a dataset that has a name may hold rows', async () => {
    const read = (name) => factsOf(`Object.keys((await (await Actor.openDataset(${name})).getData()).items[0]);`);
    expect((await read('input.query')).status).toBe('STOPPED');
    expect((await read("'earlier'")).doubt.code).toBe('depends-on-missing');
  });

  test("a stack has V8's shape, however it is reached", async () => {
    const { rows } = await factsOf(`const { stack } = new TypeError('a'), holder = {}; Error.captureStackTrace(holder);
      await Actor.pushData({ stacks: [new Error().stack, stack, holder.stack], none: holder.a?.b.stack });`);
    expect(rows[0].stacks).toEqual(
      [/^Error\n {4}at /, /^TypeError: a\n {4}at /, /^Error\n {4}at /].map((shape) => expect.stringMatching(shape)),
    );
  });
});
