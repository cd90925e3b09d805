import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readLocalSource } from '../../src/release/local-source.js';
import { actorFiles, folderWith } from '../support/fixtures.js';
import { FAULTY, JOURNAL, portfolio, REPAIRED } from './portfolio.js';

const SHIP = ['ship', '--yes'];
const ROLL_BACK = ['ship', '--rollback', '--yes'];
const EDIT = { 'main.js': '// edited in Console\n', 'only-there.js': '// new\n' };

/** An Actor that was pushed by hand, and whose schema has been repaired since. */
async function pushedOnce(files = {}) {
  const actors = await portfolio(['alpha'], files);
  actors.pushByHand('alpha');
  return { ...actors, version: actors.platform.actor('alpha').versions[0] };
}

async function expectStop({ platform, run }, names) {
  const writes = platform.writes.length;
  expect(await run([...SHIP, 'alpha'])).toMatchObject({
    code: 1,
    said: expect.stringContaining(`changes to ${names} that`),
  });
  expect(platform.writes).toHaveLength(writes);
}

describe('a change on Apify', () => {
  test('stops a release, and --overwrite keeps a copy that a rollback puts back', async () => {
    const actors = await pushedOnce({ 'alpha/new.js': '' });
    const { platform, folder, run } = actors;
    platform.edit('alpha', EDIT);
    const before = platform.files('alpha');
    await expectStop(actors, 'main.js and only-there.js');

    const { code, said } = await run([...SHIP, '--overwrite']);
    expect(said).toContain('Adds new.js. Changes .actor/input_schema.json and main.js. Removes only-there.js.');
    expect([code, platform.files('alpha')['main.js']]).toEqual([0, '// code\n']);
    const backups = join(folder, `${JOURNAL}.backups`);
    expect(readFileSync(join(backups, readdirSync(backups).sort().at(-1)), 'utf8')).toContain('edited in Console');
    expect(statSync(backups).mode & 0o077).toBe(0);

    expect((await run(ROLL_BACK)).said).toContain('has its earlier source back');
    expect(platform.files('alpha')).toEqual(before);
  });

  test('is told from a local edit by the journal', async () => {
    const actors = await pushedOnce({ 'alpha/extra.js': '' });
    await actors.run(SHIP);
    actors.write('alpha/main.js', '// second\n');
    expect((await actors.run([...SHIP, 'alpha'])).code).toBe(0);
    actors.platform.edit('alpha', { 'main.js': '// theirs\n', 'extra.js': undefined });
    await expectStop(actors, 'main.js and extra.js');
  });

  test('is told from a local edit by Git', async () => {
    const actors = await pushedOnce();
    const git = (...args) =>
      execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], { cwd: actors.folder });
    git('init', '--quiet');
    git('add', '.');
    git('commit', '--quiet', '--no-gpg-sign', '--message', 'First');
    actors.write('alpha/main.js', '// second\n');
    expect((await actors.run(['ship', '--dry-run'])).code).toBe(0);
    actors.platform.edit('alpha', EDIT);
    await expectStop(actors, 'main.js and only-there.js');
  });

  test("is told from a local edit by the build's own source, unless that was built in Console", async () => {
    const actors = await pushedOnce();
    const [build] = actors.platform.builds;
    Object.assign(build, { actVersion: structuredClone(actors.version), meta: { origin: 'CLI' } });
    actors.write('alpha/main.js', '// second\n');
    expect((await actors.run(['ship', '--dry-run'])).code).toBe(0);
    build.meta.origin = 'WEB';
    await expectStop(actors, '.actor/input_schema.json and main.js');
  });

  test('to the schema, or to a variable, stops a release too', async () => {
    const actors = await pushedOnce(actorFiles('alpha', REPAIRED, { environmentVariables: { MODE: 'fast' } }));
    actors.platform.edit('alpha', { '.actor/input_schema.json': JSON.stringify({ ...FAULTY, title: 'Theirs' }) });
    actors.version.envVars = [{ name: 'MODE', value: 'slow' }];
    await expectStop(actors, '.actor/input_schema.json and the variable MODE');
  });

  test('after a release is left alone by the rollback', async () => {
    const { platform, run } = await pushedOnce();
    await run(SHIP);
    platform.edit('alpha', EDIT);
    expect((await run(ROLL_BACK)).said).toMatch(/left alone. The earlier one is in .*backups/);
    expect([platform.tags('alpha'), platform.files('alpha')]).toMatchObject([{ latest: '0.1.1' }, EDIT]);
  });
});

test('an env file that the Actor may read on Apify is not removed unasked', async () => {
  const { platform, run } = await pushedOnce({ 'alpha/.env': 'KEY=1\n' });
  platform.edit('alpha', { '.env': 'KEY=1\n', '.env.example': 'KEY=\n' });
  expect(await run(SHIP)).toMatchObject({ code: 1, said: expect.stringContaining('would remove .env, since') });
});

test.each([
  ['plain variables', {}, []],
  ['variables beside a secret', { KEY: '@key' }, [{ name: 'KEY', value: '@key', isSecret: true }]],
])('a failed build gets its source and %s back', async (_name, secrets, secretVariables) => {
  const declaring = (variables) =>
    actorFiles('alpha', REPAIRED, { environmentVariables: { ...variables, ...secrets } });
  const { platform, version, run, write } = await pushedOnce(declaring({ MODE: 'old' }));
  version.envVars = [{ name: 'MODE', value: 'old' }, ...secretVariables];
  const before = structuredClone(version);
  write('alpha/.actor/actor.json', declaring({ MODE: 'new', ADDED: '1' })['alpha/.actor/actor.json']);
  platform.outcome = () => ({ status: 'FAILED' });
  const { said } = await run([...SHIP, '--overwrite']);
  expect(said).toMatch(/FAILED.*has its earlier source back/);
  expect(said.includes('a rollback leaves the new value of KEY')).toBe(secretVariables.length > 0);
  expect(version).toMatchObject(before);
});

test('"up to date" needs the same code, in the build that callers get', async () => {
  const { platform, folder, run, write } = await pushedOnce();
  await run(SHIP);
  expect((await run(SHIP)).said).toContain('Up to date: ada/alpha');

  write('alpha/main.js', '// second\n');
  const differs = 'the code may differ. Name them to ship them: ada/alpha. Nothing to ship';
  expect((await run(SHIP)).said).toContain(differs);
  platform.edit('alpha', { 'main.js': '// second\n' });
  expect((await run(SHIP)).said).toContain(differs);

  rmSync(join(folder, '.firstcall'), { recursive: true });
  Object.assign(platform.addBuild(platform.actor('alpha'), '0.1', REPAIRED), { status: 'FAILED' });
  expect((await run(SHIP)).said).toContain(differs);
});

test('outside a repository, .gitignore files count as people save them', () => {
  const folder = folderWith({
    '.gitignore': '\uFEFF*.log\r\n',
    'actor/src/.gitignore': '/built\n',
    ...Object.fromEntries(['a.log', 'built', 'src/built', 'src/main.js'].map((name) => [`actor/${name}`, ''])),
  });
  expect([...readLocalSource(join(folder, 'actor')).files.keys()]).toEqual(['built', 'src/.gitignore', 'src/main.js']);
});
