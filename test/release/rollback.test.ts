import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { CLI } from '../support/cli.js';
import { UNPRIVILEGED } from '../support/shell.js';
import { JOURNAL, portfolio, REPAIRED, snapshot } from './portfolio.js';

/** A portfolio whose journal says that each Actor was shipped, in the releases given. */
async function shipped(...releases) {
  const actors = await portfolio([...new Set(releases.flat())], { [JOURNAL]: '' });
  const { platform } = actors;
  const ship = (name) => {
    const actor = platform.actor(name);
    const previous = actor.taggedBuilds.latest;
    const build = Object.assign(platform.addBuild(actor, '0.1', REPAIRED), { status: 'SUCCEEDED' });
    platform.tag(actor, 'latest', build);
    return {
      ...{ name: `ada/${name}`, actorId: actor.id, version: '0.1', tag: 'latest', versionTag: 'latest' },
      previous: { id: previous.buildId, number: previous.buildNumber },
      build: { id: build.id, number: build.buildNumber },
      ...{ candidateTag: 'firstcall-0123abcd', pushedAt: build.startedAt, state: 'shipped' },
    };
  };
  const startedAt = new Date().toISOString();
  const journal = {
    formatVersion: 1,
    releases: releases.map((names) => ({ startedAt, waiting: [], attempts: names.map(ship) })),
  };
  actors.write(JOURNAL, journal);
  return { ...actors, journal, latest: () => platform.actors.map(({ name }) => platform.tags(name).latest) };
}

const ROLL_BACK = ['ship', '--rollback', '--yes'];

test('what was rolled back can be shipped again', async () => {
  const { platform, run } = await portfolio(['alpha']);
  for (const [args, latest] of [
    [['ship', '--yes'], '0.1.2'],
    [ROLL_BACK, '0.1.1'],
    [['ship', '--yes'], '0.1.3'],
    [ROLL_BACK, '0.1.1'],
  ]) {
    expect((await run(args)).code).toBe(0);
    expect(platform.tags('alpha')).toEqual({ latest });
  }
});

test('restores the last release only, when confirmed, and a second time does nothing', async () => {
  const { platform, folder, run, latest } = await shipped(['alpha', 'beta'], ['beta', 'gamma']);
  const before = snapshot(folder);
  expect(await run(['ship', '--rollback'])).toMatchObject({
    code: 2,
    said: expect.stringMatching(/ada\/beta: move "latest" from build 0.1.3 back to 0.1.2.*Add --yes/),
  });
  expect([platform.writes, snapshot(folder)]).toEqual([[], before]);

  expect((await run(ROLL_BACK, { env: { PATH: '' } })).code).toBe(0);
  expect((await run(ROLL_BACK)).said).toContain('Nothing to roll back');
  expect(latest()).toEqual(['0.1.2', '0.1.2', '0.1.1']);
});

test('restores the Actors named, each from its own last release', async () => {
  const { run, latest } = await shipped(['alpha', 'beta'], ['beta', 'gamma']);
  expect((await run([...ROLL_BACK, 'alpha', 'btea'])).code).toBe(2);
  expect((await run([...ROLL_BACK, 'alpha', 'apify:ada/beta'])).code).toBe(0);
  expect(latest()).toEqual(['0.1.1', '0.1.2', '0.1.2']);
});

test('goes on past a tag that has moved since, and a build that is gone', async () => {
  const { platform, run, latest } = await shipped(['alpha', 'beta', 'gamma']);
  platform.tag(platform.actor('gamma'), 'latest', { id: 'hotfix', buildNumber: '0.1.9' });
  platform.builds = platform.builds.filter(({ id }) => id !== 'build2');
  const { code, said } = await run(ROLL_BACK);
  expect([code, said]).toEqual([1, expect.stringMatching(/moved to another build.*no longer has build 0.1.1/)]);
  expect(latest()).toEqual(['0.1.1', '0.1.2', '0.1.9']);
});

const hasScript = spawnSync('script', ['--version'], { encoding: 'utf8' }).stdout?.includes('util-linux');

test.skipIf(!hasScript).each([
  ['\n', 2, '0.1.2'],
  ['no\n', 2, '0.1.2'],
  ['Y\n', 0, '0.1.1'],
])('asks on a terminal, and takes %j for an answer', async (answer, exitCode, build) => {
  const { folder, environment, latest } = await shipped(['alpha']);
  const command = '"$TEST_NODE" "$TEST_CLI" ship --rollback';
  const env = { ...process.env, ...environment, TEST_NODE: process.execPath, TEST_CLI: CLI };
  const terminal = spawn('script', ['--quiet', '--return', '--command', command, '/dev/null'], { cwd: folder, env });
  terminal.stdout.on('data', (text) => text.includes('[y/N]') && terminal.stdin.write(answer));
  const [code] = await once(terminal, 'close');
  expect([code, latest()]).toEqual([exitCode, [build]]);
});

describe('the journal', () => {
  test('is read with a byte order mark and CRLF', async () => {
    const { run, write, journal, latest } = await shipped(['alpha']);
    write(JOURNAL, `\uFEFF${JSON.stringify(journal, null, 2).replaceAll('\n', '\r\n')}`);
    expect((await run(ROLL_BACK)).code).toBe(0);
    expect(latest()).toEqual(['0.1.1']);
  });

  test.each([
    ['{"formatVersion": 2}', 'cannot read format version 2'],
    ['{"formatVersion": 1, "releases": [', 'not valid JSON'],
    ['{"formatVersion": 1, "releases": [{}]}', '"releases.0.startedAt" is missing'],
    ['', 'is empty'],
  ])('stops a release, and is kept, if it holds %j', async (text, cause) => {
    const { platform, folder, run } = await portfolio(['alpha'], { [JOURNAL]: text });
    const { code, said } = await run(['ship', '--yes']);
    expect([code, said]).toEqual([2, expect.stringContaining(cause)]);
    expect(said).toContain(`${JOURNAL}:1:`);
    expect([platform.requests, readFileSync(join(folder, JOURNAL), 'utf8')]).toEqual([[], text]);
  });

  test('must exist for a rollback', async () => {
    const { run } = await portfolio(['alpha']);
    expect(await run(ROLL_BACK)).toMatchObject({ code: 2, said: expect.stringContaining(`no release in ${JOURNAL}`) });
  });

  test('serves one release at a time', async () => {
    const { platform, run } = await portfolio(['alpha'], { [`${JOURNAL}.lock`]: String(process.ppid) });
    expect((await run(['ship', '--yes'])).said).toContain(`Process ${process.ppid} is shipping`);
    expect(platform.writes).toEqual([]);
  });

  test('that cannot be made stops the release before any push', async () => {
    const { platform, run } = await portfolio(['alpha'], { '.firstcall': 'a file' });
    expect(await run(['ship', '--yes'])).toMatchObject({ code: 2, said: expect.stringContaining('not a directory') });
    expect(platform.writes).toEqual([]);
  });

  test.skipIf(process.platform === 'win32')('can be kept outside a read-only folder', async () => {
    const { platform, folder, home, begin } = await portfolio(['alpha']);
    const run = (args) => begin(args, { launcher: UNPRIVILEGED }).done;
    const setModes = (mode) => [folder, join(folder, 'alpha')].map((path) => chmodSync(path, mode));
    setModes(0o555);
    try {
      expect((await run(['ship', '--yes'])).said).toMatch(/permission denied.*--journal/);
      expect(platform.writes).toEqual([]);
      expect((await run(['ship', '--yes', '--journal', join(home, 'journal.json')])).code).toBe(0);
    } finally {
      setModes(0o755);
    }
  });
});
