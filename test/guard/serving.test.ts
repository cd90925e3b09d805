import { once } from 'node:events';
import { request } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { listenOnHttp } from '../../src/guard/http.js';
import { startLoopbackApi } from '../../src/run/loopback-api.js';
import { route } from '../../src/run/loopback-http.js';
import { CLI, firstcallJson, start } from '../support/cli.js';
import { folderWith } from '../support/fixtures.js';
import { answering, errorIn, fakeGuard, guardOnApi, jobs, nurse, policyWith, TOKEN } from './support.js';

const endless = () => new Promise(() => {});
const patiently = (condition) => vi.waitUntil(condition, { timeout: 60_000 });

async function clientOf(transport) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(transport);
  onTestFinished(() => client.close());
  // The SDK holds results to the output schemas that it has listed.
  await client.listTools();
  const call = (args = nurse, options = {}) =>
    client.callTool({ name: 'salary_benchmark', arguments: args }, undefined, options);
  return { client, call };
}

const served = (url, api) => ({
  url,
  connect: (headers = {}) => clientOf(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } })),
  runs: () => [...api.runs.values()],
});

/** A guard in this process, on HTTP, in front of a loopback API. */
async function guardOnPort(options = {}) {
  const { api, guard } = await guardOnApi(options);
  const { url, close } = await listenOnHttp(guard, { port: 0 });
  onTestFinished(() => Promise.all([guard.close(), close()]).then(() => {}));
  return served(url, api);
}

/** The same as a process of its own. */
async function guardAsCommand({ run = answering, handlers = [], changes = {}, env = {} }) {
  const api = await startLoopbackApi([jobs], { run, handlers });
  const cwd = folderWith({ 'policy.json': policyWith(changes) });
  const guard = start(['guard', 'policy.json', '--port', '0'], {
    cwd,
    env: { APIFY_TOKEN: TOKEN, APIFY_API_BASE_URL: api.url, ...env },
  });
  onTestFinished(async () => {
    guard.child.kill();
    await guard.done;
    await api.close();
  });
  const [url] = await patiently(() => /http:\S+\/mcp/.exec(guard.output.stderr));
  return { ...guard, ...served(url, api) };
}

async function statusOf(url, headers, body = '{}') {
  const outgoing = request(url, { method: 'POST', headers }).on('error', () => {});
  const [response] = await once(outgoing.end(body), 'response');
  return response.resume().statusCode;
}

describe('a published Actor', () => {
  test('whose dataset never answers is an error, and the guard can still be stopped', async () => {
    const handlers = [route('GET /v2/datasets/:id/items', endless)];
    const { connect, child, done } = await guardAsCommand({ handlers, changes: { timeoutSecs: 1 } });
    expect(errorIn(await (await connect()).call()).message).toContain('within 1 s');
    child.kill();
    expect((await done).code).toBe(0);
  });

  test('a long run sends progress, and cancelling the call aborts it', async () => {
    const guard = await guardOnPort({ run: endless });
    const cancel = new AbortController();
    const call = (await guard.connect()).call(nurse, {
      signal: cancel.signal,
      onprogress: () => guard.runs().length > 0 && cancel.abort(),
    });
    await expect(call).rejects.toThrow();
    expect((await patiently(() => guard.runs()[0].ending)).status).toBe('ABORTED');
  });

  test('a client that hangs up aborts the run', async () => {
    const guard = await guardOnPort({ run: endless });
    const { call, client } = await guard.connect();
    await expect(client.callTool({ name: 'call-actor', arguments: {} })).rejects.toThrow('Unknown tool');
    call().catch(() => {});
    await patiently(() => guard.runs().length > 0);
    await client.close();
    expect((await patiently(() => guard.runs()[0].ending)).status).toBe('ABORTED');
  });

  test('the command says what bounds a run, serves only those with its token, and aborts the run on Ctrl-C', async () => {
    const guard = await guardAsCommand({ run: endless, env: { FIRSTCALL_GUARD_TOKEN: 'open-sesame' } });
    expect(guard.output.stderr).toContain('salary_benchmark: each run takes at most 300 s, with no cap in dollars');
    for (const headers of [{}, { authorization: 'Bearer open' }]) expect(await statusOf(guard.url, headers)).toBe(401);
    (await guard.connect({ authorization: 'Bearer open-sesame' })).call().catch(() => {});
    await patiently(() => guard.runs().length > 0);
    guard.child.kill('SIGINT');
    expect((await patiently(() => guard.runs()[0].ending)).status).toBe('ABORTED');
    expect(guard.output.stderr).not.toContain('sesame');
  });

  test('100 calls at once, from two clients, each get their own answer', async () => {
    const run = async (actor, input) => {
      await patiently(() => guard.runs().length === 100);
      await sleep(100 - Number(input.roles));
      return answering(actor, input);
    };
    const guard = await guardOnPort({ run });
    const clients = [await guard.connect(), await guard.connect()];
    const roles = Array.from({ length: 100 }, (_, n) => String(n));
    const results = await Promise.all(roles.map((role, n) => clients[n % 2].call({ ...nurse, roles: role })));
    expect(results.map(({ structuredContent: { requested, records } }) => [requested.roles, records[0].title])).toEqual(
      roles.map((role) => [role, role]),
    );
  });

  test('needs a token', async () => {
    await expect(guardOnApi({ token: '' })).rejects.toThrow('APIFY_TOKEN');
  });
});

describe('HTTP', () => {
  test('on loopback turns away another Host or Origin, and a body that is too large or no JSON', async () => {
    const { url } = await guardOnPort();
    expect(await statusOf(url, { host: 'rebound.example' })).toBe(403);
    expect(await statusOf(url, { origin: 'https://page.example' })).toBe(403);
    expect(await statusOf(url, { origin: 'null' })).toBe(403);
    expect(await statusOf(url, { origin: 'http://localhost:6274' }, '{')).toBe(400);
    expect(await statusOf(url, {}, ' '.repeat(4 * 2 ** 20 + 1))).toBe(413);
  });

  test('does not listen beyond loopback without a token', async () => {
    const { guard } = await fakeGuard();
    await expect(listenOnHttp(guard, { port: 0, address: '0.0.0.0' })).rejects.toThrow('FIRSTCALL_GUARD_TOKEN');
  });
});

describe('the example policy, on stdio and the local runner', () => {
  const args = [CLI, 'guard', 'examples/salary-policy.json'];

  test('answers from the real Actor', async () => {
    const { call } = await clientOf(new StdioClientTransport({ command: process.execPath, args, stderr: 'ignore' }));
    const { structuredContent } = await call({ roles: 'nurse\nastronaut', country: 'DE' });
    expect(structuredContent.records).toEqual([
      {
        roleId: 'nurse',
        title: 'nurse',
        country: 'DE',
        salaryMedian: 46_800,
        salaryCurrency: 'EUR',
        salaryPeriod: 'year',
      },
    ]);
  });

  test('has no error or warning under `live`', async () => {
    const { report } = await firstcallJson([
      'live',
      '--call',
      'all',
      '--tool',
      'salary_benchmark',
      '--',
      process.execPath,
      ...args,
    ]);
    const outcomes = new Set(report.targets[0].calls.map(({ observed }) => observed?.outcome));
    expect(outcomes).toEqual(new Set(['refused', 'succeeded', undefined]));
    expect(report.summary).toMatchObject({ errors: 0, warnings: 0, undetermined: 0 });
  });
});
