import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { apiError } from '../../src/run/loopback-http.js';
import { actorFiles } from '../support/fixtures.js';
import { TOKEN } from './platform.js';
import { FAULTY, portfolio, REPAIRED, snapshot } from './portfolio.js';

const hasGit = spawnSync('git', ['--version']).status === 0;
const uploadedBy = (actor) =>
  actor.versions
    .at(-1)
    .sourceFiles.map(({ name }) => name)
    .sort();
const SOURCE = ['.actor/actor.json', '.actor/input_schema.json', 'main.js'];

/** Callers got the first build throughout, and no trace of the candidate is left. */
function expectUntouched(platform, name) {
  expect(platform.moves.filter((move) => move.name === name && move.tag === 'latest')).toEqual([]);
  expect(platform.tags(name)).toEqual({ latest: '0.1.1' });
  expect(platform.actor(name).versions[0].buildTag).toBe('latest');
  expect(platform.builds.filter(({ status }) => status === 'RUNNING')).toEqual([]);
}

test('releases one at a time: journal, push, build, read back, and only then the real tag', async () => {
  const { platform, folder, home, temporary, run, attempts } = await portfolio(['alpha', 'beta']);
  const authors = () => [join(folder, 'alpha'), join(folder, 'beta'), home, temporary].map(snapshot);
  const before = authors();
  const atUpload = [];
  platform.intercept = ({ body }) => {
    if (body.includes('sourceFiles')) atUpload.push([attempts().at(-1), platform.tags('alpha')]);
  };

  const { code, said } = await run(['ship', '--yes']);
  expect(said).toContain('Shipped ada/beta: "latest" moved from build 0.1.1 to 0.1.2.');
  expect(code).toBe(0);
  expect(atUpload).toMatchObject([
    [{ name: 'ada/alpha', state: 'pushing', previous: { id: 'build1' } }, { latest: '0.1.1' }],
    [{ name: 'ada/beta', state: 'pushing', previous: { id: 'build2' } }, { latest: '0.1.2' }],
  ]);
  for (const { name, build, candidateTag, state } of attempts()) {
    const [candidate, real, ...more] = platform.moves.filter((move) => `ada/${move.name}` === name);
    expect([candidate.tag, real.tag, more, state]).toEqual([candidateTag, 'latest', [], 'shipped']);
    expect(platform.requests.slice(candidate.afterRequests, real.afterRequests)).toContain(
      `GET /v2/actor-builds/${build.id}`,
    );
    expect(platform.tags(name)).toEqual({ latest: '0.1.2' });
    expect(platform.actor(name).versions).toMatchObject([{ buildTag: 'latest' }]);
    expect(uploadedBy(platform.actor(name))).toEqual(SOURCE);
  }
  expect(platform.requests.join()).not.toContain('/runs');
  expect(authors()).toEqual(before);

  expect((await run(['verify'])).code).toBe(0);
  expect((await run(['ship', 'alpha', 'beta', '--yes'])).said).toContain('Nothing to ship');
});

test('stops at a failed build, shows its log, and goes on from there next time', async () => {
  const { platform, run, write } = await portfolio(['alpha', 'beta', 'gamma']);
  const log = `\x1b[31mnpm error: no such package\x1b[0m\ntoken ${TOKEN}\n`;
  platform.outcome = ({ actId }) => (actId === platform.actor('beta').id ? { status: 'FAILED', log } : {});

  const failed = await run(['ship', '--yes']);
  expect(failed.said).toContain('Stopped at ada/beta: build 0.1.2 ended as FAILED. npm error: no such package');
  expect(failed.said).toContain('Not shipped: ada/beta and ada/gamma.');
  expect(failed.code).toBe(1);
  expectUntouched(platform, 'beta');
  expect(platform.actor('gamma').versions[0].sourceFiles).toEqual([]);

  platform.outcome = () => ({});
  write('beta/main.js', '// mended\n');
  expect(await run(['ship', '--yes'])).toMatchObject({ code: 0, said: expect.stringMatching(/^Resume .* 2 Actors/) });
  expect(platform.actor('beta').versions[0].sourceFiles).toContainEqual(
    expect.objectContaining({ content: '// mended\n' }),
  );
  expect(['alpha', 'beta', 'gamma'].map((name) => platform.tags(name).latest)).toEqual(['0.1.2', '0.1.3', '0.1.2']);
});

test('builds unchanged files again, unless they were edited on Apify', async () => {
  const { platform, run } = await portfolio(['alpha']);
  platform.outcome = () => ({ status: 'TIMED-OUT' });
  await run(['ship', '--yes']);
  expect((await run(['ship', '--yes'])).said).toContain('build 0.1.3 ended as TIMED-OUT');

  platform.outcome = () => ({});
  const main = platform.actor('alpha').versions[0].sourceFiles.find(({ name }) => name === 'main.js');
  main.content = '// edited in Console\n';
  expect((await run(['ship', '--yes'])).said).toContain('never forces a push');
  expectUntouched(platform, 'alpha');

  main.content = '// code\n';
  expect((await run(['ship', '--yes'])).code).toBe(0);
  expect(platform.tags('alpha')).toEqual({ latest: '0.1.4' });
});

test('stops at a build whose schema differs, whatever the config says', async () => {
  const config = { formatVersion: 1, failOn: 'never', rules: { 'published-differs': 'off' } };
  const { platform, run } = await portfolio(['alpha'], { 'firstcall.config.json': config });
  platform.outcome = () => ({ actorDefinition: { input: FAULTY } });
  const { code, said } = await run(['ship', '--yes']);
  expect(said).toContain('the schema in build 0.1.2 is not the local one: "limit" differs');
  expect(code).toBe(1);
  expectUntouched(platform, 'alpha');
});

test('never overwrites a newer edit on Apify', async () => {
  const { platform, run } = await portfolio(['alpha']);
  platform.actor('alpha').modifiedAt = new Date(Date.now() + 60_000).toISOString();
  expect(await run(['ship', '--yes'])).toMatchObject({ code: 1, said: expect.stringContaining('never forces a push') });
  expect(platform.writes).toEqual([]);
});

test('leaves a tag that someone else moved meanwhile', async () => {
  const { platform, run } = await portfolio(['alpha']);
  const actor = platform.actor('alpha');
  platform.outcome = () => {
    platform.tag(actor, 'latest', { id: 'theirs', buildNumber: '0.1.9' });
    return {};
  };
  expect((await run(['ship', '--yes'])).said).toContain('someone else moved "latest"');
  expect(platform.tags('alpha')).toEqual({ latest: '0.1.9' });
});

test('aborts a build at the time limit', async () => {
  const { platform, run } = await portfolio(['alpha']);
  platform.outcome = () => ({ status: 'RUNNING' });
  const { code, said } = await run(['ship', '--yes', '--timeout', '4']);
  expect([code, said]).toEqual([1, expect.stringContaining('took more than 4 s')]);
  expectUntouched(platform, 'alpha');
});

test('rides out a 429 at every write', async () => {
  const { platform, run } = await portfolio(['alpha']);
  platform.intercept = ({ method }) =>
    method !== 'GET' && platform.writes.length % 2 === 1
      ? apiError(429, 'rate-limit-exceeded', 'Slow down.')
      : undefined;
  expect((await run(['ship', '--yes'])).code).toBe(0);
  expect(platform.tags('alpha')).toEqual({ latest: '0.1.2' });
});

test('a token revoked halfway leaves a release that a new token finishes', async () => {
  const { platform, run } = await portfolio(['alpha']);
  let isRevoked = false;
  platform.intercept = ({ body }) => {
    isRevoked ||= body.includes('taggedBuilds');
    return isRevoked ? apiError(401, 'user-or-token-not-found', 'The token is not valid.') : undefined;
  };
  const { code, said } = await run(['ship', '--yes']);
  expect([code, said]).toEqual([2, expect.stringMatching(/\(401\).*may still have a candidate tag/)]);
  expect(platform.tags('alpha').latest).toBe('0.1.1');

  platform.intercept = () => undefined;
  expect((await run(['ship', '--yes'])).code).toBe(0);
  expect(platform.tags('alpha')).toEqual({ latest: '0.1.2' });
});

test('ships the rest of a folder past an Actor that it refuses, and exits with 1', async () => {
  const { platform, run } = await portfolio(['alpha', 'beta']);
  platform.actor('alpha').versions[0].sourceType = 'GIT_REPO';
  expect((await run(['ship', '--yes'])).code).toBe(1);
  expectUntouched(platform, 'alpha');
  expect(platform.tags('beta')).toEqual({ latest: '0.1.2' });
});

test('creates a new version, and moves only the tag that actor.json names', async () => {
  const { platform, run } = await portfolio(
    ['alpha'],
    actorFiles('alpha', REPAIRED, { version: '0.2', buildTag: 'beta' }),
  );
  platform.tag(platform.actor('alpha'), 'beta', platform.builds[0]);
  expect((await run(['ship', '--yes'])).said).toMatch(/Creates version 0.2.*Callers get "latest" by default/);
  expect(platform.tags('alpha')).toEqual({ latest: '0.1.1', beta: '0.2.1' });
  expect(platform.actor('alpha').versions.map(({ buildTag }) => buildTag)).toEqual(['latest', 'beta']);
});

test("uses the author's stored secrets, and keeps them and the journal out of the upload", async () => {
  const files = actorFiles('alpha', REPAIRED, { environmentVariables: { KEY: '@key' } });
  const { platform, home, run } = await portfolio(['alpha'], files);
  expect((await run(['ship', '--yes'], { cwd: 'alpha' })).said).toContain('The following secrets are missing');

  writeFileSync(join(home, '.apify/secrets.json'), '{"key":"hunter2"}');
  const { code, said } = await run(['ship', '--yes'], { cwd: 'alpha' });
  expect([code, said]).toEqual([0, expect.not.stringContaining('hunter2')]);
  expect(platform.actor('alpha').versions[0].envVars).toEqual([{ name: 'KEY', value: 'hunter2', isSecret: true }]);
  expect(uploadedBy(platform.actor('alpha'))).toEqual(SOURCE);
  expect((await run(['ship', '.', '--yes'], { cwd: 'alpha' })).said).toContain('Nothing to ship');
});

test.skipIf(!hasGit)("leaves out what the author's global Git settings ignore", async () => {
  const { platform, folder, home, run } = await portfolio(['alpha'], { 'alpha/.env': 'KEY=1\n' });
  execFileSync('git', ['init', '--quiet'], { cwd: join(folder, 'alpha') });
  mkdirSync(join(home, '.config/git'), { recursive: true });
  writeFileSync(join(home, '.config/git/ignore'), '.env\n');
  const before = snapshot(home);
  expect((await run(['ship', '--yes'], { cwd: 'alpha', env: { XDG_CONFIG_HOME: '' } })).code).toBe(0);
  expect(uploadedBy(platform.actor('alpha'))).toEqual(SOURCE);
  expect(snapshot(home)).toEqual(before);
});

test("sends a large source as a ZIP file, which is not made in the author's folder", async () => {
  const { platform, folder, run } = await portfolio(['alpha'], { 'alpha/data.txt': 'x'.repeat(4 * 1024 ** 2) });
  const before = statSync(join(folder, 'alpha')).mtimeMs;
  platform.intercept = ({ path }) =>
    path.includes('key-value-stores') ? { body: { data: { id: 'store' } } } : undefined;
  platform.outcome = () => ({ actorDefinition: { input: REPAIRED } });
  expect((await run(['ship', '--yes'])).code).toBe(0);
  expect(platform.actor('alpha').versions).toMatchObject([{ sourceType: 'TARBALL', buildTag: 'latest' }]);
  expect(statSync(join(folder, 'alpha')).mtimeMs).toBe(before);
  expect((await run(['ship', '--yes'])).said).toContain('Up to date');
});
