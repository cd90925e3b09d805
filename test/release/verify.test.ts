import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { verify } from '../../src/index.js';
import { differencesFromBuild } from '../../src/release/verify.js';
import { actorFiles, inputSchema } from '../support/fixtures.js';
import { TOKEN } from './platform.js';
import { portfolio, REPAIRED, snapshot } from './portfolio.js';

afterEach(() => vi.unstubAllEnvs());

const differencesOf = ({ findings }) => findings.filter(({ rule }) => rule === 'published-differs');

test('names the call that a release would break', () => {
  const limit = (maximum) => ({ title: 'Limit', description: 'Rows.', type: 'integer', maximum });
  const schemaOf = (maximum) => ({
    title: 'Input',
    type: 'object',
    schemaVersion: 1,
    properties: { limit: limit(maximum) },
  });
  const local = (maximum) => ({
    kind: 'actor',
    name: 'jane/jobs',
    problems: [],
    actor: { name: 'jane/jobs', description: '', schema: schemaOf(maximum) },
  });
  const published = { actor: { username: 'jane', name: 'jobs' }, build: { actorDefinition: { input: schemaOf(100) } } };
  expect(differencesFromBuild(local(200), published)).toMatchObject([{ field: 'limit', isBreaking: false }]);
  expect(differencesFromBuild(local(50), published)[0].message).toContain('would break the call {"limit":100}');
});

test('shows how each build differs, checks it, and changes nothing', async () => {
  const files = { ...actorFiles('draft', REPAIRED), ...actorFiles('same', REPAIRED) };
  const { platform, folder, home, run } = await portfolio(['behind'], files);
  platform.publish('same', REPAIRED);
  const before = [snapshot(folder), snapshot(home)];

  const { code, stdout, stderr } = await run(['verify', '--format', 'json']);
  const [behind, draft, same] = JSON.parse(stdout).targets;
  expect(code).toBe(1);
  expect(differencesOf(behind)).toMatchObject([
    {
      message: '"limit" differs: it is required in build 0.1.1, and not locally.',
      location: { file: 'behind/.actor/input_schema.json' },
    },
  ]);
  expect(behind.findings).toContainEqual(expect.objectContaining({ rule: 'required-with-default' }));
  expect(draft.undetermined).toContain('no such Actor');
  expect(differencesOf(same)).toEqual([]);
  expect(stderr).toContain('1 of 2 Actors');
  expect(platform.writes).toEqual([]);
  expect([snapshot(folder), snapshot(home)]).toEqual(before);
});

test('exits with 2 when an Actor cannot be fetched, though the rest match', async () => {
  const { platform, run } = await portfolio([], {
    ...actorFiles('same', REPAIRED),
    ...actorFiles('unbuilt', REPAIRED),
  });
  platform.publish('same', REPAIRED);
  platform.publish('unbuilt', REPAIRED).taggedBuilds = {};
  const { code, said } = await run(['verify']);
  expect(said).toContain('not built yet');
  expect(said).not.toContain('APIFY_TOKEN');
  expect(code).toBe(2);
});

test('pays no heed to key order, $schema, a byte order mark or line ends', async () => {
  const schema = inputSchema({ a: {}, b: {} }, { required: ['a', 'b'] });
  const reordered = { $schema: 'x', ...inputSchema({ b: {}, a: {} }, { required: ['b', 'a'] }) };
  const saved = `\uFEFF${JSON.stringify(reordered, null, '\t').replaceAll('\n', '\r\n')}`;
  const { platform, run } = await portfolio([], actorFiles('alpha', saved));
  platform.publish('alpha', schema);
  expect(await run(['verify'])).toMatchObject({ code: 0, stderr: expect.stringContaining('1 of 1 Actor') });
});

test('does not show the values of a secret field', async () => {
  const withKey = (prefill) => inputSchema({ key: { isSecret: true, prefill } });
  const { platform, run } = await portfolio([], actorFiles('alpha', withKey('local-hunter2')));
  platform.publish('alpha', withKey('published-hunter2'));
  const { said } = await run(['verify', '--verbose']);
  expect(said).toContain('prefill differs');
  expect(said).not.toContain('hunter2');
});

test('compares a published name with its copy here, and says when there is none', async () => {
  const { platform, run } = await portfolio(['alpha']);
  platform.publish('elsewhere', REPAIRED);
  const { said } = await run(['verify', 'apify:ada/*']);
  expect(said).toContain('ada/alpha: "limit" differs');
  expect(said).toMatch(/not compared.*ada\/elsewhere/);
});

test('needs a token or an owner, and a token that works', async () => {
  const { run } = await portfolio(['alpha']);
  const env = { APIFY_TOKEN: '' };
  expect(await run(['verify'], { env })).toMatchObject({
    code: 2,
    said: expect.stringMatching(/--owner.*APIFY_TOKEN/),
  });
  expect((await run(['verify', '--owner', 'ada'], { env })).said).toContain('"limit" differs');
  expect(await run(['verify'], { env: { APIFY_TOKEN: 'expired' } })).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining('(401)'),
  });
});

test('is in the library too', async () => {
  const { platform, folder } = await portfolio(['alpha']);
  vi.stubEnv('APIFY_API_BASE_URL', platform.url);
  vi.stubEnv('APIFY_TOKEN', TOKEN);
  const { targets } = await verify(join(folder, 'alpha'));
  expect(targets.map(differencesOf)).toMatchObject([[{ field: 'limit' }]]);
});
