import { execFileSync } from 'node:child_process';
import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { actorFiles, folderWith } from '../support/fixtures.js';
import { PROXY_PASSWORD, TOKEN } from './platform.js';
import { portfolio, REPAIRED, snapshot } from './portfolio.js';

const REAL_CLI = resolve('node_modules/.bin/apify');

const SHIP = ['ship', '--yes'];

/** Pushes with the real CLI, and saves the second that it takes to say its version. */
function realPush() {
  const bin = folderWith({ apify: `#!/bin/sh\n[ "$1" = push ] && exec '${REAL_CLI}' "$@"\necho apify-cli/1.10.0\n` });
  chmodSync(join(bin, 'apify'), 0o755);
  return { env: { PATH: `${bin}${delimiter}${process.env.PATH}` } };
}

test("uploads what the plan lists as a new version, with the author's secrets and nothing private", async () => {
  const definition = { version: '0.2', buildTag: 'beta', environmentVariables: { KEY: '@key' } };
  const kept = {
    '.gitignore': 'dist\n*.log\n',
    '.actorignore': 'notes\r\n!forced.log\r\n',
    'dist/tracked.js': '',
    'forced.log': '',
  };
  const ignored = ['debug.log', 'dist/untracked.js', 'notes/a.md', 'global.tmp', 'node_modules/a/index.js'];
  const withheld = ['.actor/.env', '.env', '.envrc', 'deploy/PROD.ENV', 'firstcall.recording.json'];
  const files = {
    ...kept,
    ...Object.fromEntries([...ignored, ...withheld].map((name) => [name, 'KEY=1\n'])),
    ...{ 'firstcall.config.json': { formatVersion: 1 }, 'mine.json': { formatVersion: 1 } },
  };
  const { platform, folder, home, temporary, run } = await portfolio(['alpha'], {
    ...actorFiles('alpha', REPAIRED, definition),
    ...Object.fromEntries(Object.entries(files).map(([name, content]) => [`alpha/${name}`, content])),
  });
  platform.tag(platform.actor('alpha'), 'beta', platform.builds[0]);
  // Apify's clock is ahead of ours, which the CLI by itself takes for a newer edit.
  platform.actor('alpha').modifiedAt = new Date(Date.now() + 3_600_000).toISOString();
  symlinkSync('.env', join(folder, 'alpha/link.txt'));
  execFileSync('git', ['init', '--quiet'], { cwd: folder });
  execFileSync('git', ['add', '--force', 'alpha/dist/tracked.js'], { cwd: folder });
  mkdirSync(join(home, '.config/git'), { recursive: true });
  writeFileSync(join(home, '.config/git/ignore'), '*.tmp\n');
  writeFileSync(join(home, '.apify/secrets.json'), '{"key":"hunter2"}');
  const before = snapshot(home);

  const env = { PATH: `${dirname(REAL_CLI)}${delimiter}${process.env.PATH}` };
  const { code, said } = await run([...SHIP, '--config', 'mine.json'], { cwd: 'alpha', env });
  expect([code, said]).toEqual([0, expect.not.stringContaining('hunter2')]);
  const uploaded = ['.actor/actor.json', '.actor/input_schema.json', ...Object.keys(kept), 'main.js'].sort();
  expect(Object.keys(platform.files('alpha')).sort()).toEqual(uploaded);
  expect(/Adds (.*?)\. Does not upload \.actor\/\.env/.exec(said)[1].split(/, | and /)).toEqual(uploaded);
  expect(said).toMatch(/Creates version 0.2.*Callers get "latest" by default/);
  expect(platform.tags('alpha')).toEqual({ latest: '0.1.1', beta: '0.2.1' });
  expect(platform.actor('alpha').versions).toMatchObject([
    { buildTag: 'latest' },
    { buildTag: 'beta', envVars: [{ name: 'KEY', value: 'hunter2', isSecret: true }] },
  ]);
  expect([snapshot(home), snapshot(temporary)]).toEqual([before, {}]);
  expect((await run([...SHIP, '.', '--config', 'mine.json'], { cwd: 'alpha' })).said).toContain('Nothing to ship');
});

test("passes on the CLI's own complaint", async () => {
  const { run } = await portfolio(['alpha'], actorFiles('alpha', REPAIRED, { environmentVariables: { KEY: '@key' } }));
  expect((await run(SHIP, realPush())).said).toContain('The following secrets are missing');
});

test('stops at an edit made between the comparison and the upload', async () => {
  const { platform, run } = await portfolio(['alpha']);
  platform.intercept = ({ headers }) => {
    if (headers['x-apify-request-origin']) platform.actor('alpha').modifiedAt = new Date().toISOString();
  };
  expect(await run(SHIP, realPush())).toMatchObject({
    code: 1,
    said: expect.stringContaining('just as the push began'),
  });
  expect(platform.writes).toEqual([]);
});

test('sends a large source as a ZIP file, compares it, and puts the earlier ZIP file back', async () => {
  const { platform, folder, run, write } = await portfolio(['alpha'], { 'alpha/data.txt': 'x'.repeat(4 * 1024 ** 2) });
  const before = statSync(join(folder, 'alpha')).mtimeMs;
  const { code, said } = await run(SHIP, realPush());
  expect(code, said).toBe(0);
  expect(platform.actor('alpha').versions).toMatchObject([
    { sourceType: 'TARBALL', buildTag: 'latest', tarballUrl: expect.stringContaining(`${platform.url}/v2/`) },
  ]);
  expect(statSync(join(folder, 'alpha')).mtimeMs).toBe(before);
  expect((await run(SHIP)).said).toContain('Up to date');

  write('alpha/main.js', '// broken\n');
  platform.outcome = () => ({ status: 'FAILED' });
  expect((await run([...SHIP, 'alpha'], realPush())).said).toMatch(/Changes main\.js\..*FAILED.*earlier source back/);
  expect(platform.files('alpha')['main.js']).toBe('// code\n');
});

test.skipIf(process.platform === 'win32')('a kill -9 in mid-push leaves no token or secret on disk', async () => {
  const { platform, folder, home, temporary, begin, run } = await portfolio(['alpha']);
  writeFileSync(join(home, '.apify/secrets.json'), '{"key":"hunter2"}');
  const { child, done } = begin(SHIP, realPush());
  platform.intercept = async ({ body }) => {
    if (!body.includes('sourceFiles')) return;
    platform.intercept = () => undefined;
    child.kill('SIGKILL');
    await done;
  };
  expect((await done).code).toBeNull();

  const textsIn = (path) =>
    lstatSync(path).isDirectory()
      ? readdirSync(path).flatMap((name) => textsIn(join(path, name)))
      : lstatSync(path).isFile()
        ? [readFileSync(path, 'utf8')]
        : [];
  const left = [folder, temporary].flatMap(textsIn).join();
  for (const secret of [TOKEN, PROXY_PASSWORD, 'hunter2']) expect(left).not.toContain(secret);
  expect((await run(SHIP)).code).toBe(0);
  expect([platform.tags('alpha'), snapshot(temporary)]).toEqual([{ latest: '0.1.2' }, {}]);
});
