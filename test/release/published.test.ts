import * as fc from 'fast-check';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { doubtInWords } from '../../src/doubts/index.js';
import { check, loadTargets } from '../../src/index.js';
import { apiError } from '../../src/run/loopback-http.js';
import { startPlatform, TOKEN } from './platform.js';
import { FAULTY, portfolio, REPAIRED, shortenPauses, snapshot } from './portfolio.js';

beforeEach(() => void shortenPauses());
afterEach(() => void vi.unstubAllEnvs().restoreAllMocks());

async function platformWith(names, token = TOKEN) {
  const platform = await startPlatform();
  for (const name of names) platform.publish(name, REPAIRED);
  vi.stubEnv('APIFY_API_BASE_URL', platform.url);
  vi.stubEnv('APIFY_TOKEN', token);
  return platform;
}

const numbered = (count) => Array.from({ length: count }, (_, index) => `actor-${String(index).padStart(2, '0')}`);
const namesOf = (targets) => targets.map(({ name }) => name);

describe('loading', () => {
  test("reads every page, of the owner's Actors and of the Store, whatever its size", async () => {
    const names = numbered(7);
    const platform = await platformWith([...names, ...names.map((name) => `bob/${name}`)]);
    const pages = fc.property(fc.integer({ min: 1, max: 8 }), fc.constantFrom('ada', 'bob'), async (size, user) => {
      platform.pageSize = size;
      expect(namesOf(await loadTargets(`apify:${user}/*`))).toEqual(names.map((name) => `${user}/${name}`));
    });
    await fc.assert(pages, { numRuns: 12 });
    expect(platform.writes).toEqual([]);
  });

  test('sees a private Actor only with its token', async () => {
    const platform = await platformWith(['open']);
    platform.publish('secret', REPAIRED, { isPublic: false });
    expect(namesOf(await loadTargets('apify:ada/*'))).toEqual(['ada/open', 'ada/secret']);
    vi.stubEnv('APIFY_TOKEN', '');
    expect(await loadTargets(['apify:ada/*', 'apify:ada/secret'])).toMatchObject([
      { kind: 'actor', name: 'ada/open' },
      { name: 'ada/secret', doubt: { code: 'not-published', data: { hasToken: false } } },
    ]);
  });

  test('reads an Actor once, however it is spelled', async () => {
    await platformWith(['web-one', 'web-two', 'other']);
    const targets = await loadTargets(['apify:ada/web-*', 'apify:ADA/Web-One', 'apify:ada~web-two']);
    expect(namesOf(targets)).toEqual(['ada/web-one', 'ada/web-two']);
  });

  test('goes on past Actors that are missing, unbuilt, forbidden or garbled', async () => {
    const platform = await platformWith(['first', 'unbuilt', 'forbidden', 'last']);
    platform.actor('unbuilt').taggedBuilds = {};
    platform.publish('garbled', undefined, { build: { inputSchema: '{"title":' } });
    platform.intercept = ({ path }) =>
      path.endsWith('~forbidden') ? apiError(403, 'insufficient-permissions', `No access for ${TOKEN}`) : undefined;
    const names = ['first', 'gone', 'unbuilt', 'forbidden', 'garbled', 'last'];
    const targets = await loadTargets([...names.map((name) => `apify:ada/${name}`), 'apify:nobody/*']);
    expect(targets.map((target) => (target.doubt ? doubtInWords(target.doubt) : target.name))).toEqual([
      'ada/first',
      expect.stringContaining('no such Actor'),
      expect.stringContaining('not built yet'),
      expect.stringContaining('(403): No access for [secret]'),
      expect.stringContaining('not valid JSON'),
      'ada/last',
      expect.stringContaining('matches no Actor'),
    ]);
  });

  test('reads the schema of an old build from its text', async () => {
    const platform = await platformWith([]);
    platform.publish('old', undefined, { build: { actorDefinition: undefined, inputSchema: JSON.stringify(FAULTY) } });
    expect(await loadTargets('apify:ada/old')).toMatchObject([{ actor: { schema: FAULTY } }]);
  });

  test('asks for six at once, and reports its progress', async () => {
    const names = numbered(20);
    const platform = await platformWith(names);
    // No Actor is answered until six are being asked for, which serial code never does.
    let [open, most] = [0, 0];
    let letThrough;
    const gate = new Promise((resolve) => {
      letThrough = resolve;
    });
    platform.intercept = async ({ path }) => {
      if (path.includes('/actor-builds/')) open--;
      if (!path.includes('~')) return;
      most = Math.max(most, ++open);
      await gate;
    };
    const onProgress = vi.fn();
    const loading = loadTargets('apify:ada/*', { onProgress });
    await vi.waitFor(() => expect(open).toBeGreaterThanOrEqual(6), 10_000).finally(letThrough);
    await loading;
    expect(most).toBe(6);
    expect(onProgress.mock.calls).toEqual(names.map((_, index) => [index + 1, 20]));
  });

  test('waits as long as a 429 says, and then goes on', async () => {
    const platform = await platformWith(['busy']);
    const times = [];
    platform.intercept = () => {
      if (times.push(performance.now()) > 1) return undefined;
      return { ...apiError(429, 'rate-limit-exceeded', 'Slow down.'), headers: { 'retry-after': '0.3' } };
    };
    expect(await loadTargets('apify:ada/busy')).toMatchObject([{ kind: 'actor' }]);
    expect(times[1] - times[0]).toBeGreaterThan(290);
  });

  test('gives up on the one Actor whose 429 never ends', async () => {
    const platform = await platformWith(['busy', 'calm']);
    platform.intercept = ({ path }) =>
      path.endsWith('~busy') ? apiError(429, 'rate-limit-exceeded', 'Slow down.') : undefined;
    expect(await loadTargets('apify:ada/*')).toMatchObject([
      { doubt: { code: 'api-failed', data: { cause: expect.stringContaining('(429)') } } },
      { kind: 'actor', name: 'ada/calm' },
    ]);
  });

  test("gives a proxy's error page as text", async () => {
    const platform = await platformWith(['alpha']);
    platform.intercept = () => ({ status: 502, headers: { 'content-type': 'x/y' }, body: Buffer.from('Bad gateway') });
    const [{ doubt }] = await loadTargets('apify:ada/alpha');
    expect(doubtInWords(doubt)).toBe('Apify answered 502: Bad gateway');
  });

  test('stops asking at a 401', async () => {
    const platform = await platformWith(numbered(40), 'expired');
    await expect(loadTargets(numbered(40).map((name) => `apify:ada/${name}`))).rejects.toThrow(/401.*console\.apify/);
    expect(platform.requests.length).toBeLessThan(40);
  });

  test.each(['apify:', 'apify:ada', 'apify:ada/', 'apify:*/x', 'apify:ada/a/b', 'apify:ada/..', 'apify:ada/x?y'])(
    'refuses %s before any request',
    async (target) => {
      const platform = await platformWith([]);
      await expect(loadTargets(target)).rejects.toThrow('Write apify:user/actor');
      expect(platform.requests).toEqual([]);
    },
  );

  test('says what is wrong with the address or the token', async () => {
    await platformWith([], 'two words');
    await expect(loadTargets('apify:ada/x')).rejects.toThrow('APIFY_TOKEN does not hold a token');
    vi.stubEnv('APIFY_API_BASE_URL', 'not an address');
    await expect(loadTargets('apify:ada/x')).rejects.toThrow('APIFY_API_BASE_URL must be');
  });
});

const MCP_SERVER = { actorDefinition: { input: REPAIRED, webServerMcpPath: '/mcp' } };
const STANDBY = { actorStandby: { isEnabled: true } };

test.each([
  ['Standby and an MCP path', { ...STANDBY, build: MCP_SERVER }, ['warning standby-actor']],
  ['Standby and no fields', { ...STANDBY, build: { actorDefinition: {} } }, ['error standby-actor']],
  ['Standby and fields', STANDBY, []],
  [
    'Standby only in its files',
    { build: { actorDefinition: { ...MCP_SERVER.actorDefinition, usesStandbyMode: true } } },
    [],
  ],
  ['no definition', { build: { actorDefinition: undefined } }, ['error tool-not-listed']],
  ['full permissions', { actorPermissionLevel: 'FULL_PERMISSIONS' }, ['warning tool-not-listed']],
  ['full permissions, in private', { actorPermissionLevel: 'FULL_PERMISSIONS', isPublic: false }, []],
  ['a monthly rent', { pricingInfos: [{ pricingModel: 'FLAT_PRICE_PER_MONTH' }] }, ['warning tool-not-listed']],
])('a published Actor with %s', async (_name, settings, expected) => {
  const platform = await platformWith([]);
  platform.publish('alpha', REPAIRED, settings);
  const [{ findings }] = (await check(await loadTargets('apify:ada/alpha'))).targets;
  const found = findings.filter(({ rule }) => ['standby-actor', 'tool-not-listed'].includes(rule));
  expect(found.map(({ severity, rule }) => `${severity} ${rule}`)).toEqual(expected);
});

test('check, show and call take published Actors, and change nothing', async () => {
  const { platform, folder, home, begin } = await portfolio(['alpha', 'beta']);
  const run = (args) => begin(args).done;
  const before = [snapshot(folder), snapshot(home)];

  const checked = await run(['check', 'apify:ada/*', 'apify:ada/gone', 'alpha', '--format', 'json']);
  const errorsOf = ({ findings }) => findings.filter(({ severity }) => severity === 'error').map(({ rule }) => rule);
  expect(checked.code).toBe(1);
  expect(JSON.parse(checked.stdout).targets.map((target) => [target.name, errorsOf(target)])).toEqual([
    ['user/alpha', []],
    ['ada/alpha', ['required-with-default']],
    ['ada/beta', ['required-with-default']],
    ['ada/gone', []],
  ]);

  expect((await run(['show', 'apify:ada/*', '--name', 'beta'])).said).toMatch(/ada--beta.*limit/);
  expect((await run(['show', 'apify:ada/*'])).said).toContain('holds ada/alpha and ada/beta');
  expect((await run(['show', 'apify:ada/gone'])).said).toContain('no such Actor');
  expect((await run(['call', 'apify:ada/*', '--name', 'alpha', '--args', '{}'])).said).toContain(
    "required property 'limit'",
  );
  expect((await run(['call', 'apify:ada/alpha', '--args', '{"limit":3}'])).code).toBe(0);

  expect(platform.writes).toEqual([]);
  expect([snapshot(folder), snapshot(home)]).toEqual(before);
});
