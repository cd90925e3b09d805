import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startLoopbackApi } from '../../src/run/loopback-api.js';
import { firstcall } from '../support/cli.js';
import { actorFiles, folderWith } from '../support/fixtures.js';
import { actor, project, QUERY, upstream } from './actors.js';

/** Connects as a user would: with the printed config, from another folder. */
async function connect(cwd, args = [], env = {}) {
  const printed = await firstcall(['serve', '--print-config', ...args], { cwd });
  const config = JSON.parse(printed.stdout).mcpServers.firstcall;
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StdioClientTransport({ ...config, env, cwd: folderWith(), stderr: 'ignore' }));
  onTestFinished(() => client.close());
  return { client, printed, call: (name, args) => client.callTool({ name, arguments: args }) };
}

test('an agent lists a local Actor, calls it and reads its dataset', async () => {
  const apiKey = { type: 'string', default: 'q7Hn2LwZx9Rb4TkV' };
  const fields = { ...QUERY, apiKey, limit: { type: 'integer', default: 2, minimum: 1 } };
  const code =
    "await Actor.pushData(Array.from({ length: input.limit }, (_, at) => ({ at, about: input.query }))); await Actor.exit('Found some');";
  const folder = project(actor('search', code, { fields }), actorFiles('invalid', { properties: { a: {} } }));
  const { client, call, printed } = await connect(folder, ['--owner', 'ada']);
  expect(printed.stderr).toContain('ada/invalid is left out');
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual(expect.arrayContaining(['ada--search', 'get-dataset-items']));
  expect(tools.find(({ name }) => name === 'ada--search').inputSchema.properties.apiKey.default).toBe('[secret]');

  const replies = await Promise.all(['oolong', 'mate'].map((query) => call('ada--search', { query, waitSecs: 45 })));
  expect(replies[0].structuredContent).toMatchObject({ status: 'SUCCEEDED', statusMessage: 'Found some' });
  for (const [at, about] of ['oolong', 'mate'].entries()) {
    const page = await call('get-dataset-items', {
      datasetId: replies[at].structuredContent.storages.datasets.default.id,
    });
    expect(page.structuredContent.items).toEqual([
      { at: 0, about },
      { at: 1, about },
    ]);
  }
  await expect(call('ada--search', {})).rejects.toThrow(/required property 'query'/);
  const refusal = JSON.stringify(await call('ada--search', { query: 'tea', limit: 0 }));
  expect(refusal).toMatch(/must be >= 1.*"isError":true/);
  expect(refusal).not.toContain(apiKey.default);
});

test('a run that the network was cut off from is a failure, whatever the Actor says', async () => {
  const { http, seen } = await upstream();
  const code = `await fetch('${http}').catch(() => {}); await Actor.exit('Nothing matched');`;
  const { call } = await connect(project(actor('web', code)));
  const { structuredContent } = await call('user--web', { query: 'tea', waitSecs: 45 });
  expect(structuredContent).toMatchObject({
    status: 'FAILED',
    statusMessage: expect.stringContaining('--network live'),
  });
  expect(seen.connections).toBe(0);
});

test('closing the client ends the runs that are still going', async () => {
  const [mark, temporary] = [join(folderWith(), 'started'), folderWith()];
  const code = `(await import('node:fs')).writeFileSync(${JSON.stringify(mark)}, '');`;
  const { client, call } = await connect(project(actor('hangs', code)), [], { TMPDIR: temporary });
  expect((await call('user--hangs', { query: 'tea', waitSecs: 0 })).structuredContent.status).toBe('RUNNING');
  await vi.waitFor(() => expect(existsSync(mark)).toBe(true), 60_000);
  await client.close();
  await vi.waitFor(() => expect(readdirSync(temporary)).toEqual([]), 10_000);
});

test('the printed config names a variable and not its value', async () => {
  const { stdout } = await firstcall(['serve', 'examples/lead-scoring', '--print-config', '--env', 'KEY=hunter2']);
  expect(stdout).toContain('--env=KEY');
  expect(stdout).not.toContain('hunter2');
});

test('with nothing to serve, it says why and stops', async () => {
  const { code, stderr } = await firstcall(['serve', 'examples/vehicle-lookup']);
  expect([code, stderr]).toEqual([2, expect.stringMatching(/left out: it has no start script.*no Actor to serve/s)]);
});

test('the API behind the server starts a run only for its own token, and never for a web page', async () => {
  const api = await startLoopbackApi([{ name: 'ada/search' }], { token: 'own' });
  onTestFinished(api.close);
  const start = async (headers) =>
    (await fetch(`${api.url}/v2/acts/ada~search/runs`, { method: 'POST', headers })).status;
  expect(await start({})).toBe(401);
  expect(await start({ authorization: 'Bearer other' })).toBe(401);
  expect(await start({ authorization: 'Bearer own', origin: 'https://page.example' })).toBe(401);
  expect(api.runs.size).toBe(0);
  expect(await start({ authorization: 'Bearer own' })).toBe(201);
});
