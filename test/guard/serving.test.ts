import { once } from 'node:events';
import { request } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { startLoopbackApi } from '../../src/run/loopback-api.js';
import { route } from '../../src/run/loopback-http.js';
import { CLI, firstcall, firstcallJson, start } from '../support/cli.js';
import { folderWith } from '../support/fixtures.js';
import { benchmark, errorIn, jobs, nurse, policyWith } from './support.js';

const TOKEN = 'apify_api_private1234';
const answering = (_actor, { roles }) => ({ status: 'SUCCEEDED', rows: [benchmark(roles)] });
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

/** The guard as a process of its own, on HTTP, in front of a loopback API. */
async function guardOnPort({ run = answering, handlers = [], changes = {}, flags = [], env = {} } = {}) {
  const api = await startLoopbackApi([jobs], { run, handlers });
  const cwd = folderWith({ 'policy.json': policyWith(changes) });
  const guard = start(['guard', 'policy.json', '--port', '0', ...flags], {
    cwd,
    env: { APIFY_TOKEN: TOKEN, APIFY_API_BASE_URL: api.url, ...env },
  });
  onTestFinished(async () => {
    guard.child.kill();
    await guard.done;
    await api.close();
  });
  const [, port] = await patiently(() => /:(\d+)\/mcp/.exec(guard.output.stderr));
  const url = `http://127.0.0.1:${port}/mcp`;
  const connect = (headers = {}) =>
    clientOf(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }));
  return { ...guard, url, connect, runs: () => [...api.runs.values()] };
}

async function statusOf(url, headers, body = '{}') {
  const outgoing = request(url, { method: 'POST', headers }).on('error', () => {});
  const [response] = await once(outgoing.end(body), 'response');
  return response.resume().statusCode;
}

describe('a published Actor', () => {
  test('whose dataset never answers is an error, and the guard can still be stopped', async () => {
    const handlers = [route('GET /v2/datasets/:id/items', endless)];
    const { connect, child, done } = await guardOnPort({ handlers, changes: { timeoutSecs: 1 } });
    expect(errorIn(await (await connect()).call()).message).toContain('within 1 s');
    child.kill();
    expect((await done).code).toBe(0);
  });

  test('is served alone, after a line that says what bounds its runs', async () => {
    const guard = await guardOnPort({ changes: { maxUsd: 0.25, timeoutSecs: 60 } });
    const { client } = await guard.connect();
    expect(guard.output.stderr).toContain('salary_benchmark: each run takes at most 60 s');
    await expect(client.callTool({ name: 'call-actor', arguments: {} })).rejects.toThrow('Unknown tool');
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

  test.each([
    ['a client that hangs up', ({ client }) => client.close()],
    ['Ctrl-C', (_, { child }) => child.kill('SIGINT')],
  ])('%s aborts the run', async (_, act) => {
    const guard = await guardOnPort({ run: endless });
    const connected = await guard.connect();
    connected.call().catch(() => {});
    await patiently(() => guard.runs().length > 0);
    await act(connected, guard);
    expect((await patiently(() => guard.runs()[0].ending)).status).toBe('ABORTED');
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
    const api = await startLoopbackApi([jobs]);
    onTestFinished(api.close);
    const cwd = folderWith({ 'policy.json': policyWith() });
    const { code, stderr } = await firstcall(['guard', 'policy.json'], { cwd, env: { APIFY_API_BASE_URL: api.url } });
    expect([code, stderr]).toEqual([2, expect.stringContaining('APIFY_TOKEN')]);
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

  test('with a token serves only those who send it', async () => {
    const guard = await guardOnPort({ env: { FIRSTCALL_GUARD_TOKEN: 'open-sesame' } });
    expect([await statusOf(guard.url, {}), await statusOf(guard.url, { authorization: 'Bearer open' })]).toEqual([
      401, 401,
    ]);
    expect((await (await guard.connect({ authorization: 'Bearer open-sesame' })).call()).isError).toBeUndefined();
    expect(guard.output.stderr).not.toContain('sesame');
  });

  test('does not listen on another address without one', async () => {
    const { code, stderr } = await firstcall([
      'guard',
      'examples/salary-policy.json',
      '--port',
      '0',
      '--bind',
      '0.0.0.0',
    ]);
    expect([code, stderr]).toEqual([2, expect.stringContaining('FIRSTCALL_GUARD_TOKEN')]);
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
