import { spawnSync } from 'node:child_process';
import { copyFileSync, existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { doubtInWords } from '../../src/doubts/index.js';
import { foreignProgramIn } from '../../src/run/runner/launch.js';
import { actor, bare, factsIn, project, QUERY, quick, recordingOf, runnerIn, upstream } from './actors.js';

/** Defines `clients`: functions from a URL to its JSON, by name. */
const CLIENTS = `
  const [{ default: axios }, { gotScraping }, { CheerioCrawler }] =
    await Promise.all([import('axios'), import('got-scraping'), import('@crawlee/cheerio')]);
  const proxyConfiguration = await Actor.createProxyConfiguration({ useApifyProxy: true });
  const proxyUrl = await proxyConfiguration.newUrl();
  const crawl = (options) => async (url) => {
    let body;
    const requestList = await (await import('@crawlee/core')).RequestList.open(null, [url]);
    await new CheerioCrawler({ ...options, requestList, maxRequestRetries: 0, requestHandler({ json }) { body = json; } }).run();
    return body;
  };
  const clients = {
    fetch: async (url) => (await fetch(url)).json(),
    axios: async (url) => (await axios.get(url)).data,
    got: (url) => gotScraping({ url, retry: { limit: 0 } }).json(),
    gotByProxy: (url) => gotScraping({ url, retry: { limit: 0 }, proxyUrl }).json(),
    crawlee: crawl({}),
    crawleeByProxy: crawl({ proxyConfiguration }),
  };`;
const NAMES = ['fetch', 'axios', 'got', 'gotByProxy', 'crawlee', 'crawleeByProxy'];

async function record(folder, input = {}, options = {}) {
  const runner = await runnerIn(folder, { ...options, network: 'record' });
  const facts = await runner.run(input);
  return { ...facts, notice: await runner.close(true) };
}

test('every client is cut off, answered, let through, recorded and replayed, over HTTP and HTTPS', async () => {
  const { http, https, trust, certificateFile, seen } = await upstream();
  const code = `${CLIENTS}
    const get = (url) => clients[url.split('/').at(-1)](url).catch(() => undefined);
    await Actor.pushData({ answers: (await Promise.all(input.urls.map(get))).map((answer) => answer ?? null) });
    await Actor.exit();`;
  const folder = project(actor('web', code));
  const urls = [http, https].flatMap((origin) => NAMES.map((name) => `${origin}/${name}`));
  const [input, answers] = [{ urls }, urls.map((url) => ({ path: new URL(url).pathname }))];

  const down = await factsIn(folder, { input, upstream: 'down' });
  expect(down).toMatchObject({ rows: [{ answers: urls.map(() => null) }], isUpstreamMadeUp: true, doubt: undefined });
  expect([...new Set(down.requests.map(({ url }) => url))].sort()).toEqual(urls.toSorted());
  expect(seen.connections).toBe(0);

  const live = await factsIn(folder, { input, network: 'live', env: { NODE_EXTRA_CA_CERTS: certificateFile } });
  expect(live).toMatchObject({ rows: [{ answers }], requests: undefined, isUpstreamMadeUp: false });
  trust();
  expect(await record(folder, input)).toMatchObject({ rows: [{ answers }], doubt: undefined });
  seen.connections = 0;
  expect(await factsIn(folder, { input, network: 'replay' })).toMatchObject({ rows: [{ answers }], doubt: undefined });
  expect(seen.connections).toBe(0);
});

test('with the network off, a run stops at its first request, which is seen whole', async () => {
  const { https, seen } = await upstream();
  const code = `await fetch('${https}/search?q=' + input.query, { method: 'POST', body: 'page=1' }).catch(() => {}); return {};`;
  expect(await factsIn(project(quick(code)))).toMatchObject({
    status: 'STOPPED',
    requests: [{ method: 'POST', url: `${https}/search?q=tea`, body: 'page=1' }],
    rows: [],
    doubt: undefined,
  });
  expect(seen.connections).toBe(0);
});

test('a connection that is not HTTP is a request too, and is followed no further', async () => {
  const { http, seen } = await upstream();
  const { port } = new URL(http);
  const code = `const socket = (await import('node:net')).connect(${port}, 'localhost').on('error', () => {});
    socket.write('\\0\\0hello');
    await new Promise((closed) => socket.on('close', closed));
    await new Promise((later) => setTimeout(later, 20_000));
    return {};`;
  const runner = await runnerIn(project(quick(code)));
  expect(await runner.run({})).toMatchObject({
    status: 'STOPPED',
    requests: [{ method: 'CONNECT', url: `localhost:${port}` }],
  });
  expect(await runner.run({}, { upstream: 'empty-list' })).toSatisfy(
    ({ status, doubt }) => status === 'STOPPED' && !doubt,
  );
  expect(seen.connections).toBe(0);
});

test('back-offs on a made-up upstream are skipped, and a time-out does not overtake its request', async () => {
  const { http } = await upstream();
  const code = `const statuses = [];
    for (let attempt = 0; attempt < 5; attempt++) {
      const controller = new AbortController();
      const timer = setTimeout(() => controller.abort(), 100_000);
      statuses.push((await fetch('${http}', { signal: controller.signal })).status);
      clearTimeout(timer);
      await (attempt % 2 ? new Promise((later) => setTimeout(later, 600_000)) : (await import('node:timers/promises')).setTimeout(600_000));
    }
    return statuses;`;
  const facts = await factsIn(project(quick(code)), { upstream: 'rate-limited' });
  expect(facts).toMatchObject({ status: 'SUCCEEDED', rows: [[429, 429, 429, 429, 429]], isUpstreamMadeUp: true });
});

test('a run that asks a made-up upstream for ever is stopped', async () => {
  const { http } = await upstream();
  const facts = await factsIn(project(quick(`for (;;) await (await fetch('${http}')).json();`)), {
    upstream: 'empty-object',
  });
  expect(facts).toMatchObject({ status: 'STOPPED', doubt: undefined });
});

test("a crawler's counts are told from the author's own words", async () => {
  const { https } = await upstream();
  const code = `const { CheerioCrawler } = await import('@crawlee/cheerio');
    await new CheerioCrawler({ requestHandler() {} }).run(['${https}']);
    await Actor.exit();`;
  expect(await factsIn(project(actor('web', code)), { upstream: 'server-error' })).toMatchObject({
    status: 'SUCCEEDED',
    statusMessage: expect.stringContaining('0 succeeded, 1 failed'),
    crawl: { succeeded: 0, failed: 1 },
  });
});

test("another Actor's run is a request, and a doubt where the rest of the network is real", async () => {
  const folder = project(actor('web', "await Actor.call('user/other', input); await Actor.exit();"));
  const [stopped, answered] = await Promise.all([
    factsIn(folder, { input: { a: 1 }, upstream: 'empty-object' }),
    factsIn(folder, { network: 'live' }),
  ]);
  expect(stopped).toMatchObject({ status: 'STOPPED', doubt: undefined });
  expect(stopped.requests).toEqual([
    { method: 'POST', url: expect.stringContaining('/user~other/runs'), body: '{"a":1}' },
  ]);
  expect(doubtInWords(answered.doubt)).toMatch(/calls the Apify API \(POST \/v2\/act\w+\/user~other\/runs\)/);
});

test('no credential reaches a recording, and a replay needs none of them', async () => {
  const [field, variable, query, header, password, issued, cookie] = 'abcdefg'
    .split('')
    .map((a) => `s3cret${a}Qx7/Lm2+Zr9w41`);
  const { http, seen } = await upstream(({ url, headers }, response) => {
    response.setHeader('set-cookie', `visit=${cookie}; Path=/`);
    return url.startsWith('/login')
      ? { access_token: issued, echo: headers['x-api-key'] }
      : { found: 'green tea', token: 'USDC' };
  });
  const code = `
    const login = await fetch('${http}/login?api_key=${encodeURIComponent(query)}', {
      method: 'POST',
      headers: { 'x-api-key': '${header}' },
      body: new URLSearchParams({ password: '${password}', shop: process.env.SHOP_KEY }),
    });
    const headers = { authorization: 'Bearer ' + (await login.json()).access_token };
    await Actor.pushData(await (await fetch('${http}/' + input.licence + '/search', { headers })).json());
    await Actor.exit();`;
  const folder = project(actor('web', code, { fields: { ...QUERY, licence: { isSecret: true } } }));
  await record(folder, { licence: field }, { env: { SHOP_KEY: variable } });
  expect(seen.requests[1].headers.authorization).toBe(`Bearer ${issued}`);
  expect(JSON.parse(recordingOf(folder, 'web')).exchanges).toHaveLength(2);
  expect(recordingOf(folder, 'web')).not.toContain('s3cret');

  const replayed = await factsIn(folder, {
    network: 'replay',
    input: { licence: 'other' },
    env: { SHOP_KEY: 'dummy' },
  });
  expect(replayed.rows).toEqual([{ found: 'green tea', token: 'USDC' }]);
});

test('a replay gives compressed, binary, redirected and changing answers as they came', async () => {
  let count = 0;
  const { http } = await upstream(({ url }, response) => {
    if (url === '/moved') response.writeHead(302, { location: '/count' });
    if (url === '/zipped') response.setHeader('content-encoding', 'gzip');
    if (url === '/broken') response.destroy();
    return (
      { '/zipped': gzipSync('"zipped"'), '/bytes': Buffer.from([0, 255, 128]) }[url] ?? (url === '/count' && ++count)
    );
  });
  const code = `
    const get = async (path) => Buffer.from(await (await fetch('${http}' + path)).arrayBuffer());
    const texts = [];
    for (const path of ['/zipped', '/count', '/moved', '/broken']) texts.push(await get(path).then(String, () => 'failed'));
    return { texts, bytes: [...(await get('/bytes'))] };`;
  const folder = project(quick(code));
  const expected = { rows: [{ texts: ['"zipped"', '1', '2', 'failed'], bytes: [0, 255, 128] }], doubt: undefined };
  expect(await record(folder)).toMatchObject(expected);
  expect(await factsIn(folder, { network: 'replay' })).toMatchObject(expected);
});

test('a recording also gives its answers with their lists emptied, and large integers stay exact', async () => {
  const answer = '{"id":1790000000000000123,"data":{"items":[1790000000000000124]}}';
  const { http } = await upstream(() => Buffer.from(answer));
  const folder = project(quick(`const got = await fetch('${http}'); return [got.status, await got.text()];`));
  await record(folder);
  const runner = await runnerIn(folder, { network: 'replay' });
  const rows = await Promise.all(
    [undefined, 'empty-list', 'rate-limited', 'server-error'].map(
      async (upstream) => (await runner.run({}, { upstream })).rows[0],
    ),
  );
  expect(rows).toEqual([
    [200, answer],
    [200, '{"id":1790000000000000123,"data":{"items":[]}}'],
    [429, '{}'],
    [500, '{}'],
  ]);
});

test('a recording that the released version wrote replays', async () => {
  const code = `
    const login = await fetch('https://localhost:48443/login?api_key=another-key', { method: 'POST', body: '{"token":"USDC"}' });
    const found = await fetch('http://localhost:48080/search?q=' + input.query);
    return [await login.json(), await found.text()];`;
  const folder = project(quick(code));
  copyFileSync('test/released/firstcall.recording.json', join(folder, 'web/firstcall.recording.json'));
  expect(await factsIn(folder, { network: 'replay' })).toMatchObject({
    rows: [[{ access_token: '[secret]' }, '{"items":[{"id":1790000000000000123}]}']],
    doubt: undefined,
  });
});

test('a recording that is missing, broken or stale is named', async () => {
  const { http, seen } = await upstream();
  const folder = project(quick(`return fetch('${http}/new').catch(() => 'swallowed');`));
  const file = join(folder, 'web/firstcall.recording.json');
  const replay = () => factsIn(folder, { network: 'replay' });

  await expect(replay()).rejects.toThrow(/there is no .*firstcall.recording.json; make it with --network record/);
  writeFileSync(file, '{ "formatVersion": 2, "exchanges": [] }');
  await expect(replay()).rejects.toThrow(/firstcall.recording.json:1:\d+: .*format version 2/);
  writeFileSync(file, '\ufeff{\r\n"formatVersion": 1, "exchanges": [] }');
  expect(doubtInWords((await replay()).doubt)).toContain(`the recording has no answer to GET ${http}/new`);
  expect(seen.connections).toBe(0);
});

test('a recording is not replaced after a failed control, or while an upstream is down', async () => {
  let fail = (_response) => {};
  const [steady, shaky] = [await upstream(), await upstream((_request, response) => fail(response) && {})];
  const folder = project(
    quick(`for (const url of ['${steady.http}', '${shaky.http}']) await fetch(url).catch(() => {}); return {};`),
  );
  expect((await record(folder)).notice).toMatch(/^recorded /);
  const good = recordingOf(folder, 'web');

  fail = (response) => response.writeHead(503);
  expect((await record(folder)).notice).toMatch(/^nothing was recorded, because localhost:\d+ answered 503/);
  fail = (response) => response.destroy();
  expect((await record(folder)).notice).toMatch(/did not answer; .* is kept/);
  expect(await (await runnerIn(folder, { network: 'record' })).close(false)).toBe('nothing was recorded');
  expect(recordingOf(folder, 'web')).toBe(good);
});

test('recording does not make an untrusted certificate trusted', async () => {
  const { https, seen } = await upstream();
  const folder = project(quick(`return (await fetch('${https}')).json();`));
  expect((await record(folder)).status).toBe('FAILED');
  expect([seen.requests, existsSync(join(folder, 'web/firstcall.recording.json'))]).toEqual([[], false]);
});

test.each([
  ['node a.js 2>&1 && npm run b;', undefined],
  ['node a.js & curl a', 'curl'],
  ['node a.js\npython3 b.py', 'python3'],
  ['node a.js $(curl a)', 'curl'],
])('in %j, the program that is not Node is %s', (command, program) => {
  expect(foreignProgramIn(command)).toBe(program);
});

test.skipIf(spawnSync('python3', ['--version']).status !== 0)('Python is recorded and replayed too', async () => {
  const { http, seen } = await upstream();
  const code = `import asyncio, json, urllib.request
from apify import Actor
async def main():
    async with Actor:
        await Actor.push_data(json.load(urllib.request.urlopen('${http}/from-python')))
asyncio.run(main())`;
  const folder = project(bare('web', { 'main.py': code }));
  const expected = { rows: [{ path: '/from-python' }], doubt: undefined };
  expect(await record(folder)).toMatchObject(expected);
  expect(await factsIn(folder, { network: 'replay' })).toMatchObject(expected);
  expect(await factsIn(folder)).toMatchObject({ status: 'STOPPED', requests: [{ url: `${http}/from-python` }] });
  expect(seen.requests).toHaveLength(1);
});
