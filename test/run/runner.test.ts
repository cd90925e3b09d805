import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { runActors } from '../../src/run/index.js';
import { namedVariables } from '../../src/run/runner/environment.js';
import { loadTargets } from '../../src/sources/load.js';
import { start } from '../support/cli.js';
import { actorFiles, folderWith, inputSchema } from '../support/fixtures.js';
import { bare, callOf, factsIn, project, QUERY, quick } from './actors.js';

function withVariables(variables) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => vi.unstubAllEnvs());
}

test("the Actor gets the platform's input, with nested defaults that the SDK would not fill", async () => {
  const depth = { title: 'Depth', description: 'Depth.', type: 'integer', default: 3 };
  const fields = { ...QUERY, options: { type: 'object', editor: 'schemaBased', properties: { depth } } };
  const targets = await loadTargets(project(quick('return input;'), actorFiles('web', inputSchema(fields))));
  const report = await runActors(targets, { maxRuns: 4 });
  expect(callOf(report.targets[0], 'prefill').observed.rows).toEqual([{ query: 'tea', options: { depth: 3 } }]);
  await expect(runActors(targets, { signal: AbortSignal.abort() })).rejects.toThrow(/abort/);
  await expect(runActors(targets, { env: { APIFY_TOKEN: 'x' } })).rejects.toThrow(/no Apify credential/);
});

test('the child gets no Apify credential, and only the variables that are allowed or named', async () => {
  const environmentVariables = { REGION: 'eu', STORED: '@secret', APIFY_TOKEN: 'leak' };
  const code = 'return { env: process.env, home: fs.readdirSync(process.env.HOME) };';
  const folder = project(quick(code, { definition: { environmentVariables } }), { 'home/.apify/auth.json': {} });
  const outer = { APIFY_TOKEN: 'leak', APIFY_PROXY_PASSWORD: 'leak', APIFY_IS_AT_HOME: '1', OTHER: 'leak', A: 'one' };
  withVariables({ ...outer, HOME: join(folder, 'home') });
  const [row] = (await factsIn(folder, { env: namedVariables(['A', 'B=two']) })).rows;
  expect(JSON.stringify(row)).not.toMatch(/leak|APIFY_TOKEN|APIFY_IS_AT_HOME|@secret|\.apify/);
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
])('--env %s is refused', (entry, words) => {
  withVariables({ APIFY_TOKEN: 'abcdef', COPY: 'Bearer abcdef' });
  expect(() => namedVariables([entry])).toThrow(words);
  expect(() => namedVariables([entry])).not.toThrow('abcdef');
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
    const alive = () => readFileSync(pidFile, 'utf8').split(' ').map(isAlive);
    return { cwd: project(bare('hangs', { 'main.cjs': code })), alive };
  }

  test('on a time-out', async () => {
    const { cwd, alive } = hanging();
    expect((await factsIn(cwd, { timeoutSecs: 2 })).status).toBe('TIMED-OUT');
    await vi.waitFor(() => expect(alive()).toEqual([false, false, false]), 10_000);
  });

  test.each([
    ['SIGINT', { code: 2, stderr: expect.stringContaining('Interrupted') }],
    ['SIGKILL', { code: null }],
  ])('on %s, which leaves no report and no temporary file', async (signal, ending) => {
    const { cwd, alive } = hanging();
    const temporary = folderWith();
    mkdirSync(join(cwd, 'out'));
    const out = signal === 'SIGINT' ? ['--out', 'out'] : [];
    const { child, done } = start(['run', '--concurrency', '1', ...out], { cwd, env: { TMPDIR: temporary } });
    await vi.waitFor(() => expect(alive()).toEqual([true, true, true]), 60_000);
    child.kill(signal);
    expect(await done).toMatchObject(ending);
    await vi.waitFor(() => {
      expect(alive()).toEqual([false, false, false]);
      expect([...readdirSync(temporary), ...readdirSync(join(cwd, 'out'))]).toEqual([]);
    }, 10_000);
  });
});

test('runs go in parallel', async () => {
  const meeting = JSON.stringify(folderWith());
  const code = `
    fs.writeFileSync(${meeting} + '/' + process.pid, '');
    while (fs.readdirSync(${meeting}).length < 2) await new Promise((later) => setTimeout(later, 20));
    return input;`;
  const targets = await loadTargets(project(quick(code, { name: 'a' }), quick(code, { name: 'b' })));
  const report = await runActors(targets, { concurrency: 2, maxRuns: 2 });
  expect(report.targets.map((target) => callOf(target, 'prefill').observed.outcome)).toEqual([
    'succeeded',
    'succeeded',
  ]);
});
