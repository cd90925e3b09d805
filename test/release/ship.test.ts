import { join } from 'node:path';
import { expect, test } from 'vitest';
import { apiError } from '../../src/run/loopback-http.js';
import { TOKEN } from './platform.js';
import { FAULTY, portfolio, snapshot } from './portfolio.js';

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
  expect(platform.files(name)).toEqual({});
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
    expect(platform.requests.slice(candidate.afterRequests - 1, real.afterRequests)).toContain(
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

test('pushes unchanged files again after a failed build', async () => {
  const { platform, run } = await portfolio(['alpha']);
  platform.outcome = () => ({ status: 'TIMED-OUT' });
  expect((await run(['ship', '--yes'])).said).toContain('build 0.1.2 ended as TIMED-OUT');
  platform.outcome = () => ({});
  expect((await run(['ship', '--yes'])).code).toBe(0);
  expect(platform.tags('alpha')).toEqual({ latest: '0.1.3' });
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
  const { code, said } = await run(['ship', '--yes', '--timeout', '1']);
  expect([code, said]).toEqual([1, expect.stringContaining('took more than 1 s')]);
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
