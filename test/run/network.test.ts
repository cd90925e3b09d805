import { existsSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { findLaunch } from '../../src/run/runner/launch.js';
import { actor, callOf, faultsOf, project, QUERY, recordingOf, run, upstream } from './actors.js';

const PROXY = 'const proxyConfiguration = await Actor.createProxyConfiguration({ useApifyProxy: true });';
const crawl = (options) => `
  const { CheerioCrawler } = await import('@crawlee/cheerio');
  let body;
  await new CheerioCrawler({ ${options} maxRequestRetries: 0, requestHandler({ json }) { body = json; } }).run([{ url, uniqueKey: url }]);
  return body;`;

/** Each is the body of a function from a URL to its JSON. */
const CLIENTS = {
  fetch: 'return (await fetch(url)).json();',
  axios: "return (await (await import('axios')).default.get(url)).data;",
  'got-scraping': "return (await import('got-scraping')).gotScraping({ url, retry: { limit: 0 } }).json();",
  Crawlee: crawl(''),
  'got-scraping through Apify Proxy': `${PROXY} return (await import('got-scraping')).gotScraping({ url, retry: { limit: 0 }, proxyUrl: await proxyConfiguration.newUrl() }).json();`,
  'Crawlee through Apify Proxy': PROXY + crawl('proxyConfiguration,'),
};

const getting = (client, urls) => `
  async function get(url) { ${client} }
  const rows = [];
  for (const url of ${JSON.stringify(urls)}) rows.push(await get(url).catch(() => undefined));
  if (rows.includes(undefined)) await Actor.fail('The upstream is unreachable: ' + JSON.stringify(rows));
  await Actor.pushData(rows);
  await Actor.exit();`;

const rowsOf = ({ targets }) => callOf(targets.web, 'prefill').observed.rows;

test.each(Object.entries(CLIENTS))('%s is cut off, let through, recorded and replayed', async (_name, client) => {
  const { http, https, env, seen } = await upstream();
  const folder = project(actor('web', getting(client, [`${http}/plain`, `${https}/secure`])));
  const rows = [{ path: '/plain' }, { path: '/secure' }];

  const off = await run(folder, [], env);
  expect(off.targets.web.undetermined).toMatch(/needs the network \(localhost:\d+ and localhost:\d+\).*--network live/);
  expect([off.code, seen.connections]).toEqual([2, 0]);

  for (const mode of ['live', 'record', 'replay']) {
    Object.assign(seen, { connections: 0, requests: [] });
    const result = await run(folder, ['--network', mode], mode === 'replay' ? {} : env);
    expect(faultsOf(result.targets.web), mode).toEqual([]);
    expect(rowsOf(result), mode).toEqual(rows);
    expect(callOf(result.targets.web, 'upstream-down').observed.statusMessage, mode).toMatch(/\[null,null\]/);
    expect(seen.requests, mode).toHaveLength(mode === 'replay' ? 0 : 2);
    expect(existsSync(join(folder, 'web/firstcall.recording.json')), mode).toBe(mode !== 'live');
  }
  expect(seen.connections).toBe(0);
});

test('no credential reaches a recording or a report, and a replay needs none of them', async () => {
  const secrets = {
    field: 'field-s3cret-value',
    variable: 'variable/s3cret+value',
    query: 'query-s3cret-value',
    header: 'header-s3cret-value',
    password: 'form-s3cret-value',
    issued: 'issued-s3cret-value',
    cookie: 'cookie-s3cret-value-1234',
  };
  const { https, env, seen } = await upstream(({ url, headers }, response) => {
    response.setHeader('set-cookie', `visit=${secrets.cookie}; Path=/`);
    return url.startsWith('/login')
      ? { access_token: secrets.issued, echo: headers['x-api-key'] }
      : { found: 'green tea', next_page_token: 'page-two-of-three' };
  });
  const code = `
    console.log(input.licence, process.env.SHOP);
    const login = await fetch('${https}/login?api_key=${secrets.query}', {
      method: 'POST',
      headers: { 'x-api-key': '${secrets.header}' },
      body: new URLSearchParams({ password: '${secrets.password}', shop: process.env.SHOP }),
    });
    const headers = { authorization: 'Bearer ' + (await login.json()).access_token };
    await Actor.pushData(await (await fetch('${https}/' + input.licence + '/search', { headers })).json());
    await Actor.exit();`;
  const config = (licence) => ({ targets: { web: { samples: { licence } } } });
  const folder = project(actor('web', code, { fields: { ...QUERY, licence: { isSecret: true } } }), {
    'firstcall.config.json': config(secrets.field),
    'ci.json': config('another-licence'),
  });
  const flags = ['--max-runs', '1', '--env', 'SHOP', '--network'];

  const recorded = await run(folder, [...flags, 'record'], { ...env, SHOP: secrets.variable });
  expect(seen.requests[1].headers.authorization).toBe(`Bearer ${secrets.issued}`);
  expect(JSON.parse(recordingOf(folder, 'web'))).toMatchObject({ formatVersion: 1, exchanges: { length: 2 } });
  expect(recordingOf(folder, 'web') + recorded.stdout + recorded.stderr).not.toContain('s3cret');

  const replayed = await run(folder, [...flags, 'replay', '--config', 'ci.json'], { SHOP: 'a-stand-in' });
  expect(callOf(replayed.targets.web, 'typical').observed.rows).toEqual([
    { found: 'green tea', next_page_token: 'page-two-of-three' },
  ]);
});

test('a replay gives compressed, binary, redirected and changing answers as they came', async () => {
  let count = 0;
  const { http } = await upstream(({ url }, response) => {
    if (url === '/moved') response.writeHead(302, { location: '/count' });
    if (url === '/zipped') response.setHeader('content-encoding', 'gzip');
    return (
      { '/zipped': gzipSync('"zipped"'), '/bytes': Buffer.from([0, 255, 128]) }[url] ?? (url === '/count' && ++count)
    );
  });
  const code = `
    const get = async (path) => Buffer.from(await (await fetch('${http}' + path)).arrayBuffer());
    const texts = [];
    for (const path of ['/zipped', '/count', '/moved']) texts.push(String(await get(path)));
    await Actor.pushData({ texts, bytes: [...(await get('/bytes'))] });
    await Actor.exit();`;
  const folder = project(actor('web', code));
  for (const mode of ['record', 'replay'])
    expect(rowsOf(await run(folder, ['--network', mode, '--max-runs', '1'])), mode).toEqual([
      { texts: ['"zipped"', '1', '2'], bytes: [0, 255, 128] },
    ]);
});

test('a recording that is missing, broken or stale is named, and a failed attempt leaves the old one', async () => {
  const { http, seen } = await upstream();
  const folder = project(actor('web', getting(CLIENTS.fetch, [`${http}/new`])));
  const file = join(folder, 'web/firstcall.recording.json');
  const doubt = async (mode) => (await run(folder, ['--network', mode])).targets.web.undetermined;

  expect(await doubt('replay')).toBe('there is no web/firstcall.recording.json; make it with --network record');
  writeFileSync(file, '{ "formatVersion": 2, "exchanges": [] }');
  expect(await doubt('replay')).toMatch(/^web\/firstcall.recording.json:1:\d+: .*format version 2/);
  const old = '\ufeff{\r\n"formatVersion": 1, "exchanges": [] }';
  writeFileSync(file, old);
  expect(await doubt('replay')).toContain(`the recording has no answer to GET ${http}/new`);
  expect(seen.connections).toBe(0);

  writeFileSync(join(folder, 'web/main.mjs'), "throw new Error('broken')");
  expect(await doubt('record')).toContain('failed');
  expect(recordingOf(folder, 'web')).toBe(old);
});

test('recording does not make an untrusted certificate trusted', async () => {
  const { https, seen } = await upstream();
  const { targets } = await run(project(actor('web', getting(CLIENTS.fetch, [https]))), ['--network', 'record']);
  expect(targets.web.undetermined).toContain('failed');
  expect(seen.requests).toEqual([]);
});

test.each([
  ['node a.js 2>&1 && npm run b;', undefined],
  ['node a.js & curl a', 'curl'],
  ['node a.js\npython3 b.py', 'python3'],
  ['node a.js $(curl a)', 'curl'],
])('in %j, the program that is not Node is %s', (command, program) => {
  expect(findLaunch(project(), command).unwatchable).toBe(program);
});

test('an Actor that calls the Apify API is "could not tell"', async () => {
  const { targets } = await run(project(actor('web', "await Actor.call('user/other'); await Actor.exit();")));
  expect(targets.web.undetermined).toMatch(/calls the Apify API \(POST \/v2\/act\w+\/user~other\/runs\)/);
});

test('where the kernel cannot cut the network off, Node is still cut off and any other runtime is refused', async () => {
  const { http, seen } = await upstream();
  const browser = { 'package.json': { main: 'main.mjs', dependencies: { playwright: '1' } } };
  const folder = project(actor('web', getting(CLIENTS.fetch, [http])), actor('browser', '', { files: browser }));
  writeFileSync(join(folder, 'unshare'), '#!/bin/sh\nexit 1\n', { mode: 0o755 });
  const { targets } = await run(folder, [], { PATH: folder + delimiter + process.env.PATH });
  expect(targets.web.undetermined).toContain('needs the network');
  expect(targets.browser.undetermined).toMatch(/not run.*cannot be cut off from playwright/);
  expect(seen.connections).toBe(0);
  const recorded = await run(folder, ['browser', '--network', 'record']);
  expect(recorded.targets.browser.undetermined).toMatch(/not run.*cannot see the traffic of playwright/);
});
