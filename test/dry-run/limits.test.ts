import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { folderWith } from '../support/fixtures.js';
import { factsOf, INPUT, onSdk, openCode, openIn, repositoryWith } from './support.js';

test.each([
  ['an endless loop', 'for (;;) try { for (;;); } catch {}', 'time'],
  ['endless promise jobs', 'for (;;) await null;', 'time'],
  ['a runaway pattern', "/(a+)+$/.test('a'.repeat(60) + '!');", 'time'],
  ['a memory hog', 'const all = []; for (;;) all.push(new Uint8Array(1e7));', 'memory'],
  ['deep recursion', '(function down() { return down() + 1; })();', 'depth'],
])('%s costs that run only', async (_, code, limit) => {
  const runner = await openCode(`if (input.mode) { ${code} }\nawait Actor.pushData({ ok: true });`);
  const [stopped, next] = await Promise.all([runner.run({ mode: 'bad' }), runner.run(INPUT)]);
  expect(stopped.doubt).toEqual({ code: 'sandbox-limit', data: { limit } });
  expect(next).toMatchObject({ status: 'SUCCEEDED', rows: [{ ok: true }] });
});

test('an Actor that keeps passing a limit is not tried again', async () => {
  const runner = await openCode('if (input.mode) (function down() { down(); })();\nawait Actor.pushData({});');
  const facts = await Promise.all([{ mode: 'a' }, { mode: 'b' }, INPUT].map((input) => runner.run(input)));
  expect(facts.map(({ doubt }) => doubt?.code)).toEqual(['sandbox-limit', 'sandbox-limit', 'sandbox-limit']);
});

test('a walk over what a missing package made ends as a doubt about it, or after the requests', async () => {
  const walk = "for (let node = new JSDOM('').window.document.body; node; node = node.nextSibling);";
  const imports = "import { JSDOM } from 'jsdom';";
  expect((await factsOf(walk, imports)).doubt).toEqual({ code: 'depends-on-missing', data: { name: 'jsdom' } });
  const afterRequest = await factsOf(`await fetch('https://example.com/'); ${walk}`, imports, 'empty-object');
  expect(afterRequest).toMatchObject({ status: 'STOPPED', doubt: undefined, requests: { length: 1 } });
});

test('source that is nested without end is refused', async () => {
  await expect(openCode('['.repeat(100_000))).rejects.toThrow('actor/main.js is nested too deeply');
});

test('endless requests and rows are followed only so far', async () => {
  const paging = await factsOf(
    "for (let page = 0; ; page++) await fetch('https://example.com/' + page);",
    '',
    'empty-list',
  );
  expect(paging).toMatchObject({ status: 'STOPPED', doubt: undefined, requests: { length: 40 } });
  expect(await factsOf('for (;;) await Actor.pushData({});')).toMatchObject({ status: 'STOPPED', rowCount: 1001 });
});

test('the code sees source and data inside its repository, and nothing else', async () => {
  const hidden = ['.env', 'prod.env', 'credentials.json', 'key.pem', '../.git/HEAD', '../../outside.json', 'link.json'];
  const code = `const read = (file) => { try { return fs.readFileSync(file, 'utf8'); } catch (error) { return error.code; } };
    fs.writeFileSync('written.txt', 'kept inside');
    await Actor.pushData({ seen: ${JSON.stringify(['data.csv', 'written.txt', ...hidden])}.map(read), imported: String(imported.secret) });`;
  const files = repositoryWith({
    'actor/main.js': onSdk(
      code,
      "import fs from 'node:fs'; import imported from '../../outside.json' with { type: 'json' };",
    ),
    'actor/data.csv': 'a,b',
    ...Object.fromEntries(hidden.slice(0, 4).map((name) => [`actor/${name}`, '"hush"'])),
  });
  const inside = Object.entries(files).map(([path, content]) => [`repository/${path}`, content]);
  const folder = folderWith({ ...Object.fromEntries(inside), 'outside.json': { secret: 'hush' } });
  symlinkSync(join(folder, 'outside.json'), join(folder, 'repository/actor/link.json'));

  const facts = await (await openIn(join(folder, 'repository'))).run(INPUT);
  expect(facts.rows[0].seen).toEqual(['a,b', 'kept inside', ...hidden.map(() => 'ENOENT')]);
  expect(JSON.stringify(facts)).not.toContain('hush');
  expect(existsSync(join(folder, 'repository/actor/written.txt'))).toBe(false);
});

test('the code gets no real environment and starts no process', async () => {
  vi.stubEnv('FIRSTCALL_TEST_SECRET', 'hush');
  const marker = join(folderWith(), 'marker');
  const { rows, status } = await factsOf(
    `execSync(${JSON.stringify(`touch ${marker}`)});
    const reached = (() => {}).constructor('return this')();
    await Actor.pushData({ names: Object.keys(reached.process.env), version: reached.process.version, mailbox: typeof reached.mailbox });`,
    "import { execSync } from 'node:child_process';",
  );
  vi.unstubAllEnvs();
  expect(rows[0]).toMatchObject({
    version: 'v22.0.0',
    mailbox: 'undefined',
    names: expect.arrayContaining(['APIFY_IS_AT_HOME']),
  });
  expect(rows[0].names).not.toContain('FIRSTCALL_TEST_SECRET');
  expect(status).toBe('STOPPED');
  expect(existsSync(marker)).toBe(false);
});

test('runs share no state, and the clock and random numbers are the same in each', async () => {
  const runner = await openCode(`globalThis.runs = (globalThis.runs ?? 0) + 1;
    const start = new Date();
    await new Promise((done) => setTimeout(done, 3_600_000));
    await Actor.pushData({ runs, hours: [start.getHours(), new Date().getHours()], random: Math.random(), id: crypto.randomUUID() });`);
  const [first, second] = await Promise.all([runner.run(INPUT), runner.run(INPUT)]);
  expect(first.rows[0]).toMatchObject({ runs: 1, hours: [12, 13] });
  expect(second).toEqual(first);
});
