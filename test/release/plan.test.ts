import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { actorFiles, folderWith } from '../support/fixtures.js';
import { FAULTY, portfolio, REPAIRED, snapshot } from './portfolio.js';

/** Runs `ship`, and sees that it left both sides as they were. */
async function withoutEffect({ platform, folder, home, temporary, run }, args, options = {}) {
  const before = [folder, home, temporary].map(snapshot);
  const result = await run(['ship', ...args], options);
  expect(platform.writes).toEqual([]);
  expect([folder, home, temporary].map(snapshot)).toEqual(before);
  return result;
}

test('prints its plan, and does nothing off a terminal without --yes', async () => {
  const actors = await portfolio(['alpha'], actorFiles('same', REPAIRED));
  actors.platform.publish('same', REPAIRED);
  const names = ['.actor/actor.json', '.actor/input_schema.json'];
  const read = (name) => readFileSync(join(actors.folder, 'same', name), 'utf8');
  actors.platform.edit('same', Object.fromEntries(names.map((name) => [name, read(name)])));
  const { code, said } = await withoutEffect(actors, []);
  expect(code).toBe(2);
  expect(said).toMatch(/Ship 1 Actor: ada\/alpha .* differs in "limit".* Up to date: ada\/same.* Add --yes/);
});

test('--dry-run wins over --yes, and a named Actor is planned though its schema is the same', async () => {
  const actors = await portfolio(['alpha'], actorFiles('same', REPAIRED));
  actors.platform.publish('same', REPAIRED);
  for (const name of ['same', 'same/.actor/actor.json', 'apify:ada/same']) {
    const { code, said } = await withoutEffect(actors, [name, '--dry-run', '--yes']);
    expect([code, said]).toEqual([0, expect.stringMatching(/^Ship 1 Actor: ada\/same .* is the published one/)]);
  }
});

test('does not push an Actor that fails its check, nor the next', async () => {
  const actors = await portfolio(['beta'], actorFiles('alpha', FAULTY));
  actors.platform.publish('alpha', REPAIRED);
  expect((await withoutEffect(actors, ['--dry-run'])).code).toBe(1);
  const { code, said } = await actors.run(['ship', '--yes']);
  expect(code).toBe(1);
  expect(said).toMatch(/Stopped at ada\/alpha: it fails its check: alpha.*required-with-default/);
  expect(actors.platform.writes).toEqual([]);
});

describe('refuses', () => {
  const definition = (fields) => actorFiles('alpha', REPAIRED, fields);
  const plain = JSON.stringify(definition({})['alpha/.actor/actor.json']);
  const cases = [
    ['a version linked to Git', {}, { sourceType: 'GIT_REPO' }, 'linked to Git'],
    [
      'a new version beside one linked to Git',
      definition({ version: '0.2' }),
      { sourceType: 'GIT_REPO' },
      'linked to Git',
    ],
    ["the author's own ZIP file", {}, { sourceType: 'TARBALL', tarballUrl: 'https://example.com/a.zip' }, 'ZIP file'],
    ['another version, with no tag of its own', definition({ version: '0.0' }), {}, '"latest" is on version 0.1'],
    ['a tag with no build', definition({ buildTag: 'beta' }), {}, 'none to roll back to'],
    ['a change of Standby', definition({ usesStandbyMode: true }), {}, 'turn Standby on'],
    ['the loss of a variable', definition({ environmentVariables: {} }), { envVars: [{ name: 'KEY' }] }, 'delete KEY'],
    ['a version that is a number', definition({ version: 0.1 }), {}, 'must be text'],
    ['an old apify.json', { 'alpha/apify.json': {} }, {}, 'old apify.json'],
    ['an actor.json that the CLI cannot parse', { 'alpha/.actor/actor.json': `\uFEFF${plain}` }, {}, 'byte order mark'],
    ['a schema outside the folder', { ...definition({ input: '../../s.json' }), 's.json': REPAIRED }, {}, 'outside'],
    ['a broken schema', { 'alpha/.actor/input_schema.json': '{' }, {}, 'input_schema.json:1:'],
    ["another release's candidate tag", {}, { buildTag: 'firstcall-0123abcd' }, 'not in this journal'],
  ] as const;

  test.each(cases)('%s', async (_name, files, version, reason) => {
    const actors = await portfolio(['alpha', 'beta'], files);
    Object.assign(actors.platform.actor('alpha').versions[0], version);
    const { code, said } = await withoutEffect(actors, ['beta', 'alpha', '--yes']);
    expect(said.slice(said.indexOf('Refused: ada/alpha'))).toContain(reason);
    expect(code).toBe(1);
  });

  test('an Actor that is not published yet', async () => {
    const { code, said } = await withoutEffect(await portfolio([], actorFiles('draft', REPAIRED)), ['--yes']);
    expect([code, said]).toEqual([1, expect.stringMatching(/ada\/draft: it is not published yet.*apify push/)]);
  });

  test('two folders with one name', async () => {
    const actors = await portfolio(['alpha'], actorFiles('copy', REPAIRED, { name: 'alpha' }));
    expect((await withoutEffect(actors, ['--yes'])).said).toContain('more than one folder');
  });

  test('a misspelled folder, and with it the rest', async () => {
    const { code, said } = await withoutEffect(await portfolio(['alpha']), ['alpha', 'btea', '--yes']);
    expect([code, said]).toEqual([1, expect.stringMatching(/Refused: btea: .*Nothing was changed/)]);
  });

  test('a journal that would be uploaded', async () => {
    const { said } = await withoutEffect(await portfolio(['alpha']), ['--yes', '--journal', 'alpha/journal.json']);
    expect(said).toContain('would be uploaded');
  });
});

describe('says how to get', () => {
  test.each([
    ['a token', ''],
    ['a token that works', 'expired'],
  ])('%s', async (_name, APIFY_TOKEN) => {
    const { code, said } = await withoutEffect(await portfolio(['alpha']), ['--yes'], { env: { APIFY_TOKEN } });
    expect([code, said]).toEqual([2, expect.stringMatching(/console\.apify\.com.*set APIFY_TOKEN/)]);
  });

  test('the Apify CLI', async () => {
    const { code, said } = await withoutEffect(await portfolio(['alpha']), ['--yes'], { env: { PATH: folderWith() } });
    expect([code, said]).toEqual([2, expect.stringContaining('npm install --global apify-cli')]);
  });

  test.skipIf(process.platform === 'win32')('an Apify CLI that is new enough', async () => {
    const PATH = folderWith({ apify: '#!/bin/sh\necho apify-cli/1.9.4 linux-x64\n' });
    chmodSync(join(PATH, 'apify'), 0o755);
    const { code, said } = await withoutEffect(await portfolio(['alpha']), ['--yes'], { env: { PATH } });
    expect([code, said]).toEqual([2, expect.stringMatching(/1\.10 or later.*says apify-cli\/1\.9\.4.*npm install/)]);
  });
});
