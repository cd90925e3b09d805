import { describe, expect, test, vi } from 'vitest';
import { FAULTY, portfolio, snapshot } from './portfolio.js';

/** Moments in the release of the second Actor, by the request that is on its way. */
const MOMENTS = {
  'the upload': ({ body }) => body.includes('sourceFiles'),
  'the start of the build': ({ method, path }) => method === 'POST' && path.endsWith('/builds'),
  'the wait for the build': ({ path }, attempt) => attempt.build && path.includes('actor-builds'),
  'the move of the real tag': ({ body }) => body.includes('"latest":{'),
  'the removal of the candidate tag': ({ body }) => body.includes('taggedBuilds') && body.includes('null'),
};

async function cutOffAt(moment, signal: NodeJS.Signals = 'SIGKILL') {
  const actors = await portfolio(['alpha', 'beta']);
  const { platform, begin, attempts, pushByHand } = actors;
  for (const name of ['alpha', 'beta']) pushByHand(name);
  if (signal !== 'SIGKILL')
    platform.outcome = ({ actId }) => (actId === platform.actor('beta').id ? { status: 'RUNNING' } : {});
  const { child, done } = begin(['ship', '--yes']);
  platform.intercept = async (request) => {
    const attempt = platform.writes.length > 0 && attempts().at(-1);
    if (attempt?.name !== 'ada/beta' || !MOMENTS[moment](request, attempt)) return;
    platform.intercept = () => undefined;
    child.kill(signal);
    if (signal === 'SIGKILL') await done;
  };
  return { ...actors, result: await done };
}

function expectClean({ platform, temporary }, latest) {
  expect(platform.actors.map(({ name }) => platform.tags(name))).toEqual(latest.map((build) => ({ latest: build })));
  expect(platform.actors.map(({ versions }) => versions[0].buildTag)).toEqual(['latest', 'latest']);
  expect(platform.builds.filter(({ status }) => status === 'RUNNING')).toEqual([]);
  expect(snapshot(temporary)).toEqual({});
  const hasOldSource = ({ id }) => platform.files(id)['.actor/input_schema.json'] === JSON.stringify(FAULTY);
  expect(platform.actors.map(hasOldSource)).toEqual(latest.map((build) => build === '0.1.1'));
}

const FIRST_BUILDS = ['0.1.1', '0.1.1'];

describe.skipIf(process.platform === 'win32')('a release that is cut off', () => {
  test.each(Object.keys(MOMENTS))('at %s resumes, and keeps its rollback point', async (moment) => {
    const actors = await cutOffAt(moment);
    expect(actors.result.code).toBeNull();

    expect(await actors.run(['ship', '--yes'])).toMatchObject({ code: 0, said: expect.stringMatching(/^Resume/) });
    const isBuildKnown = !['the upload', 'the start of the build'].includes(moment);
    expectClean(actors, ['0.1.2', isBuildKnown ? '0.1.2' : expect.stringMatching(/^0\.1\.[23]$/)]);
    const realMoves = actors.platform.moves.filter(({ tag }) => tag === 'latest');
    expect(new Set(realMoves.map(({ name, buildNumber }) => `${name} ${buildNumber}`)).size).toBe(2);

    expect((await actors.run(['ship', '--rollback', '--yes'])).code).toBe(0);
    expectClean(actors, FIRST_BUILDS);
  });

  test.each(['the start of the build', 'the move of the real tag'])('at %s can be rolled back', async (moment) => {
    const actors = await cutOffAt(moment);
    expect((await actors.run(['ship', '--rollback', '--yes'])).code).toBe(0);
    expectClean(actors, FIRST_BUILDS);
  });

  test('pushes afresh what was edited since, and still rolls back to the start', async () => {
    const actors = await cutOffAt('the move of the real tag');
    await vi.waitFor(() => expect(actors.platform.tags('beta').latest).toBe('0.1.2'));
    actors.write('beta/main.js', '// edited\n');
    expect((await actors.run(['ship', '--yes'])).code).toBe(0);
    expectClean(actors, ['0.1.2', '0.1.3']);
    expect((await actors.run(['ship', '--rollback', '--yes'])).code).toBe(0);
    expectClean(actors, FIRST_BUILDS);
  });

  test.each(['the start of the build', 'the wait for the build'])('by Ctrl-C at %s cleans up', async (moment) => {
    const actors = await cutOffAt(moment, 'SIGINT');
    expect(actors.result).toMatchObject({
      code: 2,
      said: expect.stringContaining('ada/beta: the release was interrupted'),
    });
    expectClean(actors, ['0.1.2', '0.1.1']);
  });
});
