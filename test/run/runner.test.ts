import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { describe, expect, test, vi } from 'vitest';
import { canIsolate } from '../../src/run/network/isolation.js';
import { firstcall, start } from '../support/cli.js';
import { actorFiles, folderWith, inputSchema } from '../support/fixtures.js';
import { actor, callOf, faultsOf, project, QUERY, run, upstream } from './actors.js';

const ECHO = 'await Actor.pushData(input); await Actor.exit();';
const controlRows = (target) => callOf(target, 'prefill').observed.rows;
const bare = (name, files) => ({
  ...actorFiles(name, inputSchema(QUERY, { required: ['query'] })),
  ...Object.fromEntries(Object.entries(files).map(([path, content]) => [`${name}/${path}`, content])),
});

test("the Actor gets the platform's input, with nested defaults that the SDK would not fill", async () => {
  const depth = { title: 'Depth', description: 'Depth.', type: 'integer', default: 3 };
  const fields = { ...QUERY, options: { type: 'object', editor: 'schemaBased', properties: { depth } } };
  const { targets } = await run(project(actor('echo', ECHO, { fields })));
  expect(controlRows(targets.echo)).toEqual([{ query: 'tea', options: { depth: 3 } }]);
});

test('the child gets no Apify credential, and only the variables that are allowed or named', async () => {
  const code = `
    const { readFileSync, readdirSync } = await import('node:fs');
    const files = [new URL('.env', import.meta.url), '../.env'].map((file) => readFileSync(file, 'utf8')).join('');
    await Actor.pushData({ env: process.env, files, home: readdirSync(process.env.HOME) });
    await Actor.exit();`;
  const environmentVariables = { REGION: 'eu', STORED: '@secret', APIFY_TOKEN: 'leak' };
  const folder = project(
    actor('spy', code, { definition: { environmentVariables }, files: { '.env': 'APIFY_TOKEN=leak' } }),
    { 'package.json': {}, '.env': 'APIFY_TOKEN=leak', 'home/.apify/auth.json': { token: 'leak' } },
  );
  const outer = { APIFY_TOKEN: 'leak', APIFY_PROXY_PASSWORD: 'leak', APIFY_IS_AT_HOME: '1', OTHER: 'leak', A: 'one' };
  const { targets } = await run(folder, ['spy', '--env', 'A', '--env', 'B=two'], {
    ...outer,
    HOME: join(folder, 'home'),
  });
  const [row] = controlRows(targets.spy);
  expect(JSON.stringify(row)).not.toMatch(/leak|APIFY_TOKEN|APIFY_IS_AT_HOME|STORED|\.apify/);
  expect(row.env).toMatchObject({ A: 'one', B: 'two', REGION: 'eu', APIFY_PROXY_HOSTNAME: '127.0.0.1' });
  expect(row.env.APIFY_API_BASE_URL).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
});

test.each([
  ['APIFY_TOKEN', 'no Apify credential'],
  ['MINE=apify_api_abcdef', 'no Apify credential'],
  ['COPY', 'no Apify credential'],
  ['APIFY_IS_AT_HOME=1', "firstcall's own setting"],
  ['NOT_SET_ANYWHERE', 'no such variable'],
  ['=x', 'NAME or NAME=value'],
])('--env %s is refused', async (entry, words) => {
  const env = { APIFY_TOKEN: 'abcdef', COPY: 'Bearer abcdef' };
  const { code, stderr } = await firstcall(['run', 'examples/lead-scoring', '--env', entry], { env });
  expect([code, stderr]).toEqual([2, expect.stringContaining(words)]);
  expect(stderr).not.toContain('abcdef');
});

test("the author's files are untouched, and no temporary one is left", async () => {
  const code = `
    const fs = await import('node:fs');
    fs.appendFileSync('data/seen.txt', 'more');
    fs.writeFileSync(new URL('beside.txt', import.meta.url), 'new');
    fs.rmSync('notes.txt');
    await Actor.pushData({ seen: fs.readFileSync('data/seen.txt', 'utf8'), query: input.query });
    await Actor.exit();`;
  const files = {
    'data/seen.txt': 'some',
    'notes.txt': 'mine',
    'storage/datasets/default/000000001.json': { old: true },
    'storage/key_value_stores/default/INPUT.json': { query: 'mine' },
  };
  const folder = project(actor('writer', code, { files }));
  const cwd = join(folder, 'writer');
  const contents = () =>
    globSync('**', { cwd, dot: true })
      .sort()
      .map((path) => [path, readFileSync(join(cwd, path), 'utf8')]);
  const [before, temporary] = [contents(), folderWith()];
  const { targets } = await run(cwd, [], { TMPDIR: temporary });
  expect(controlRows(targets.writer)).toEqual([{ seen: 'somemore', query: 'tea' }]);
  expect(contents()).toEqual(before);
  expect(readdirSync(temporary)).toEqual([]);
});

test('the command is found for JavaScript, TypeScript and a monorepo, and what is missing is named', async () => {
  const source = (extra = '') =>
    `import { Actor } from 'apify'; ${extra} await Actor.init(); await Actor.pushData({ ok: true }); await Actor.exit();`;
  const typed = source('const count: number = 1;');
  const scripts = (all) => ({ type: 'module', scripts: all });
  const folder = project(
    bare('main', { 'package.json': { main: 'lib/a b.mjs' }, 'lib/a b.mjs': source() }),
    bare('typed', { 'package.json': scripts({ start: 'npm run dev', dev: 'tsx src/main.ts' }), 'src/main.ts': typed }),
    bare('builds', {
      'package.json': scripts({
        start: 'npm run -s build && node dist/main.js',
        build: 'esbuild src/main.ts --outdir=dist',
      }),
      'src/main.ts': typed,
    }),
    bare('neighbour', { 'main.mjs': source("import '../common/words.mjs';") }),
    { 'package.json': {}, 'common/words.mjs': '' },
    bare('unbuilt', { 'package.json': scripts({ start: 'node dist/main.js' }), 'src/main.ts': typed }),
    bare('uninstalled', { 'main.mjs': "import 'a-package-that-is-absent';" }),
    bare('no-program', { 'package.json': scripts({ start: 'ts-node-esm src/main.ts' }) }),
    bare('no-code', { 'package.json': scripts({ start: '' }) }),
    bare('unstartable', { 'package.json': scripts({ start: 'node \0' }) }),
    bare('commented', { 'package.json': '{ // a comment\n}', 'main.js': '' }),
    bare('bad-price', { 'main.js': '', '.actor/pay_per_event.json': { row: { eventPriceUsd: '0.01' } } }),
    bare('bad-manifest', { 'package.json': '{ "main": ' }),
  );
  const { targets } = await run(folder);
  for (const name of ['main', 'typed', 'builds', 'neighbour']) {
    expect(faultsOf(targets[name]), name).toEqual([]);
    expect(controlRows(targets[name]), name).toEqual([{ ok: true }]);
  }
  expect(existsSync(join(folder, 'builds/dist'))).toBe(false);
  expect(targets.unbuilt.undetermined).toMatch(/^\.\/dist\/main\.js does not exist; build the Actor first/);
  expect(targets.uninstalled.undetermined).toMatch(/"a-package-that-is-absent" is not installed; run `npm install`/);
  expect(targets['no-program'].undetermined).toMatch(/"ts-node-esm" is not installed/);
  expect(targets['no-code'].undetermined).toContain('--command');
  expect(targets.unstartable.undetermined).toContain('cannot be started');
  expect(targets.commented.undetermined).toMatch(/Error.*package\.json/);
  expect(targets['bad-price'].undetermined).toMatch(/pay_per_event.json:3:\d+: the price of "row" must be a number/);
  expect(targets['bad-manifest'].undetermined).toMatch(/^bad-manifest\/package\.json:1:\d+: /);

  const overridden = await run(folder, ['unbuilt', '--command', 'tsx src/main.ts']);
  expect(controlRows(overridden.targets.unbuilt)).toEqual([{ ok: true }]);
});

test('output past the cap stops the run', async () => {
  const flood =
    "const { writeSync } = require('node:fs'); setInterval(() => writeSync(1, 'x'.repeat(2 ** 20) + '\\n'), 5);";
  const { targets } = await run(project(bare('loud', { 'main.cjs': flood })));
  expect(targets.loud.undetermined).toBe('it was stopped at the cap of 16 MB of log');
});

describe.skipIf(process.platform === 'win32')('the whole process tree ends', () => {
  const isAlive = (pid) =>
    /^[^Z]/.test(spawnSync('ps', ['-o', 'stat=', '-p', pid], { encoding: 'utf8' }).stdout.trim());

  /** An Actor that hangs, with one child in its process group and one outside it. */
  function hanging() {
    const pidFile = join(folderWith(), 'pids');
    const code = `
      const pids = [false, true].map((detached) => require('node:child_process').spawn('sleep', ['120'], { detached }).pid);
      require('node:fs').writeFileSync(${JSON.stringify(pidFile)}, [process.pid, ...pids].join(' '));
      process.on('SIGTERM', () => {}).on('SIGINT', () => {});`;
    const pids = () => readFileSync(pidFile, 'utf8').split(' ');
    return { cwd: project(bare('hangs', { 'main.cjs': code })), pids };
  }

  test('on a time-out', async () => {
    const { cwd, pids } = hanging();
    const { targets } = await run(cwd, ['--timeout', '3']);
    expect(targets.hangs.undetermined).toContain('did not end in 3 s');
    await vi.waitFor(() => expect(pids().map(isAlive)).toEqual([false, false, false]), 10_000);
  });

  test('on Ctrl-C, which leaves no report and no temporary file', async () => {
    const { cwd, pids } = hanging();
    const temporary = folderWith();
    mkdirSync(join(cwd, 'out'));
    const { child, done } = start(['run', '--out', 'out'], { cwd, env: { TMPDIR: temporary } });
    await vi.waitFor(() => expect(pids().map(isAlive)).toEqual([true, true, true]), 60_000);
    child.kill('SIGINT');
    expect(await done).toMatchObject({ code: 2, stderr: expect.stringContaining('Interrupted') });
    await vi.waitFor(() => expect(pids().map(isAlive)).toEqual([false, false, false]), 10_000);
    expect([...readdirSync(temporary), ...readdirSync(join(cwd, 'out'))]).toEqual([]);
  });
});

test('runs go in parallel', async () => {
  const meeting = JSON.stringify(folderWith());
  const waitsForOther = (name) => `
    const fs = await import('node:fs');
    fs.writeFileSync(${meeting} + '/${name}', '');
    while (fs.readdirSync(${meeting}).length < 2) await new Promise((later) => setTimeout(later, 20));
    ${ECHO}`;
  const { report } = await run(project(...['a', 'b'].map((name) => actor(name, waitsForOther(name)))), [
    '--concurrency',
    '2',
  ]);
  expect(report.targets.map(faultsOf)).toEqual([[], []]);
});

test('the library runs Actors too', async () => {
  const { loadTargets, runActors } = await import(join(process.env.FIRSTCALL_TEST_BUILD, 'index.js'));
  const targets = await loadTargets(project(actor('echo', ECHO)));
  expect(controlRows((await runActors(targets)).targets[0])).toEqual([{ query: 'tea' }]);
  await expect(runActors(targets, { signal: AbortSignal.abort() })).rejects.toThrow(/abort/);
  await expect(runActors(targets, { env: { APIFY_TOKEN: 'x' } })).rejects.toThrow(/no Apify credential/);
});

// The Python SDK is no dependency of this repository, so these Actors write its files and log lines themselves.
describe.skipIf(spawnSync('python3', ['--version']).status !== 0)('Python', () => {
  const python = (name, code) =>
    bare(name, {
      'src/__main__.py': `import json, os, urllib.request
storage = os.environ['APIFY_LOCAL_STORAGE_DIR']
given = json.load(open(storage + '/key_value_stores/default/INPUT.json'))
def push(row, dataset='default'):
    os.makedirs(f'{storage}/datasets/{dataset}')
    json.dump({}, open(f'{storage}/datasets/{dataset}/__metadata__.json', 'w'))
    json.dump(row, open(f'{storage}/datasets/{dataset}/000000001.json', 'w'))
${code}`,
    });
  const swallowing = (url) => `try: push(json.load(urllib.request.urlopen('${url}')))\nexcept OSError: pass`;

  test('rows, status message and charges are read, and a missing package is named', async () => {
    const code = `push(given)
push({'event_name': 'row', 'charged_count': 1}, 'charging-log')
print('[apify] INFO  [Terminal status message]: One row')`;
    const folder = project(python('works', code), python('lacks', 'import a_package_that_is_absent'));
    const { targets } = await run(folder, ['--network', 'live']);
    expect(callOf(targets.works, 'prefill').observed).toMatchObject({
      rows: [{ query: 'tea' }],
      statusMessage: 'One row',
      charges: [{ event: 'row', count: 1 }],
    });
    expect(faultsOf(targets.works)).toEqual([]);
    expect(targets.lacks.undetermined).toContain('"a_package_that_is_absent" is not installed');
  });

  test.skipIf(!canIsolate())('the kernel cuts it off, and a swallowed outage is seen', async () => {
    const { http, seen } = await upstream();
    const folder = project(python('web', swallowing(http)), python('offline', 'push(given)'));
    const off = await run(folder);
    expect(off.targets.web.undetermined).toContain('needs the network');
    expect([faultsOf(off.targets.offline), seen.connections]).toEqual([[], 0]);
    expect(faultsOf((await run(folder, ['web', '--network', 'live'])).targets.web)).toEqual([
      'error swallowed-failure',
    ]);
  });

  test.each(['record', 'replay'])('--network %s is refused', async (mode) => {
    const { http, seen } = await upstream();
    const { targets } = await run(project(python('web', swallowing(http))), ['--network', mode]);
    expect([targets.web.undetermined, seen.connections]).toEqual([expect.stringContaining('not run'), 0]);
  });
});
