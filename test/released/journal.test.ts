import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { JOURNAL, portfolio, REPAIRED } from '../release/portfolio.js';

const TEXT = readFileSync(new URL('journal.json', import.meta.url), 'utf8');

/** Apify as the release in the journal left it: alpha is shipped, and the kill came while beta was building. */
async function afterTheKill() {
  const actors = await portfolio(['alpha', 'beta'], { [JOURNAL]: TEXT });
  const { platform, folder, attempts } = actors;
  for (const { name, candidateTag, state } of attempts()) {
    const actor = platform.actor(name);
    const names = ['.actor/actor.json', '.actor/input_schema.json', 'main.js'];
    const read = (file) => readFileSync(`${folder}/${actor.name}/${file}`, 'utf8');
    platform.edit(name, Object.fromEntries(names.map((file) => [file, read(file)])));
    const build = platform.addBuild(actor, '0.1', REPAIRED, state === 'shipped' ? 'latest' : candidateTag);
    if (state === 'shipped') platform.advance(build);
    else actor.versions[0].buildTag = candidateTag;
  }
  return { ...actors, tags: () => ['alpha', 'beta'].map((name) => platform.tags(name)) };
}

test('a journal of the first release resumes with its own build, and rolls back', async () => {
  const { run, tags } = await afterTheKill();
  expect(await run(['ship', '--yes'])).toMatchObject({
    code: 0,
    said: expect.stringMatching(/^Resume.*Up to date: ada\/alpha/),
  });
  expect(tags()).toEqual([{ latest: '0.1.2' }, { latest: '0.1.2' }]);
  expect((await run(['ship', '--rollback', '--yes'])).said).toContain('no earlier one was saved');
  expect(tags()).toEqual([{ latest: '0.1.1' }, { latest: '0.1.1' }]);
});

test('a journal of the first release rolls back a killed push', async () => {
  const { platform, run, tags } = await afterTheKill();
  expect((await run(['ship', '--rollback', '--yes'])).code).toBe(0);
  expect(tags()).toEqual([{ latest: '0.1.1' }, { latest: '0.1.1' }]);
  expect(platform.actor('beta').versions[0].buildTag).toBe('latest');
});
