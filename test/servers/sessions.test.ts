import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { McpServer as SecondServer, InMemoryTransport as SecondTransport } from '@modelcontextprotocol/server';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { assertPasses, check, live, loadTargets } from '../../src/index.js';
import { listen, programServer, scriptedServer } from '../live/support.js';
import { firstcall, firstcallJson } from '../support/cli.js';
import { folderWith } from '../support/fixtures.js';
import { fails, says, text, tool, verdictsOf } from './support.js';

const info = { name: 'notes', version: '1' };
const about = { description: 'A tool.', annotations: { readOnlyHint: true } };

test.each([
  [McpServer, InMemoryTransport],
  [SecondServer, SecondTransport],
])("an SDK's server in this process fails a test in the terminal's words", async (Server, Transport) => {
  const server = new Server(info);
  server.registerTool('stats', about, () => says([].at(0).total).result);
  const [transport, theirs] = Transport.createLinkedPair();
  await server.connect(theirs);
  const report = await live({ transport }, { call: 'all' });
  expect(() => assertPasses(report)).toThrow(/tool-crashes[\s\S]*Cannot read properties/);
});

test.each([
  [{ type: 'text', text: {} }, '"content.0.text" is wrong (expected string, received object)'],
  [{ type: 'image', data: '' }, '"content.0.mimeType" is wrong (expected string, received undefined)'],
  [{ type: 'json' }, '"content.0" is wrong (no such type of block)'],
])("an SDK's server that turns down its own result: %j", async (block, words) => {
  const server = new McpServer(info);
  server.registerTool('stats', about, () => ({ content: [block] }));
  const [transport, theirs] = InMemoryTransport.createLinkedPair();
  await server.connect(theirs);
  const [{ findings }] = (await live({ transport }, { call: 'all' })).targets;
  expect(findings).toMatchObject([{ rule: 'malformed-result', message: expect.stringContaining(words) }]);
});

test('a session that expires is replaced and set up again, and the plan goes on', async () => {
  const sessions = new Map();
  let calls = 0;
  const { origin } = await listen(async (request, response) => {
    const id = request.headers['mcp-session-id'];
    if (id && !sessions.has(id))
      return response
        .writeHead(404)
        .end('{"jsonrpc":"2.0","error":{"code":-32001,"message":"Session not found"},"id":null}');
    if (id) return sessions.get(id).handleRequest(request, response);
    const [server, ticket] = [new McpServer(info), `t${sessions.size}-${calls}`];
    const onsessioninitialized = (made) => void sessions.set(made, transport);
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: randomUUID, onsessioninitialized });
    server.registerTool('open', { description: 'Opens.' }, () => says(ticket).result);
    server.registerTool('get', { ...about, inputSchema: { ticket: z.string(), n: z.boolean().optional() } }, (args) => {
      if (++calls === 1) sessions.clear();
      return (args.ticket === ticket ? says('Fine.') : fails('Invalid ticket')).result;
    });
    await server.connect(transport);
    return transport.handleRequest(request, response);
  });
  const setup = [{ tool: 'open', capture: { ticket: { pattern: '.+' } } }];
  const config = { setup, targets: { get: { samples: { ticket: '{{ticket}}' } } } };
  const [, get] = (await live({ url: origin }, { call: 'all', config })).targets;
  expect([get.undetermined, verdictsOf(get)]).toEqual([undefined, []]);
  expect(get.calls.find(({ id }) => id === 'optional:n').observed.outcome).toBe('succeeded');
});

test('a task is not polled sooner than it asks', async () => {
  const withTask = (pollInterval) =>
    programServer(
      [tool('slow', {}, {}, { execution: { taskSupport: 'required' } })],
      `({ method }, answer) => {
        note(method);
        const result = {
          initialize: { protocolVersion: '2025-11-25', capabilities: { tasks: { requests: { tools: { call: {} } } } } },
          'tools/call': { task: { taskId: 't', status: 'working', pollInterval: ${pollInterval} } },
          'tasks/get': { taskId: 't', status: 'completed' },
          'tasks/result': ${JSON.stringify(says('Done.').result)},
        }[method];
        return result && answer({ result });
      }`,
    );
  const methodsOf = async (server) => {
    await live(server, { call: 'all', maxCalls: 1 });
    return readFileSync(server.notes, 'utf8').match(/tasks\/\w+/g);
  };
  expect(await methodsOf(withTask(10))).toEqual(['tasks/get', 'tasks/result']);
  expect(await methodsOf(withTask(3_600_000))).toEqual(['tasks/cancel']);
});

test('a stdio server may finish its work before it is signalled', async () => {
  const flush = '({ id }) => void (id === 1 && process.stdin.on("end", () => setTimeout(() => note("saved"), 100)))';
  const server = programServer([tool('a')], flush);
  await live(server);
  expect(readFileSync(server.notes, 'utf8')).toBe('saved\n');
});

test('every server of a config is checked under its own name, and one that is down stops no other', async () => {
  const long = 's'.repeat(34);
  const { url } = await scriptedServer({ tools: [tool('t'.repeat(33))] });
  const mcpServers = { down: { command: 'no-such-program-here' }, [long]: { url }, short: { url }, broken: 1 };
  const mcpConfig = join(folderWith({ 'mcp.json': { mcpServers } }), 'mcp.json');
  const { targets } = await live({ mcpConfig }, { call: 'all', config: { hosts: ['all'] } });
  expect(targets.map((target) => [target.name.split('/')[0], target.doubt?.code, ...verdictsOf(target)])).toEqual([
    ['down', 'no-connection'],
    [long, undefined, 'warning host-rejects'],
    ['short', undefined],
    ['broken', 'no-connection'],
  ]);
  await expect(live({ mcpConfig, headers: { a: 'b' } })).rejects.toThrow('name it with --server');
});

test("a report's server/tool names work in `call`, and with --server", async () => {
  const { url, calls } = await scriptedServer({ tools: [tool('get', {}, {}, { annotations: undefined })] });
  const cwd = folderWith({
    '.mcp.json': { mcpServers: { down: { command: 'no-such-program-here' }, notes: { url } } },
  });
  const mcpConfig = join(cwd, '.mcp.json');
  await live({ mcpConfig, server: 'notes' }, { call: 'all', tools: ['notes/get'] });
  expect(calls()).not.toEqual([]);
  const [called, listed] = await Promise.all([
    firstcall(['call', 'notes/get', '--args', '{}', '--mcp-config', mcpConfig]),
    firstcall(['live', '--mcp-config', mcpConfig]),
  ]);
  expect(called.stdout).toContain('Fine.');
  expect(listed.stdout).not.toContain('down: 0 tools');
});

test('--save writes what check reads, without secrets, and replaces no other file', async () => {
  const secret = 'k7Qp2xVb9LmZ4tRw8YcN';
  const { command, args } = programServer([tool('get', { q: { ...text, description: `Signed in as ${secret}` } })]);
  const cwd = folderWith({ 'tools.json': { tools: [] }, 'package.json': { name: 'mine' } });
  const save = (file) => firstcall(['live', '--save', file, '--', command, ...args, '--api-key', secret], { cwd });
  const [saved, refused] = await Promise.all([save('tools.json'), save('package.json')]);
  expect([saved.code, refused.code]).toEqual([0, 2]);
  expect(saved.stderr).toContain('Wrote the listing to tools.json');
  const [target] = (await check(await loadTargets(join(cwd, 'tools.json')))).targets;
  expect(target.tool.inputSchema.properties.q.description).toBe('Signed in as [secret]');
  expect(readFileSync(join(cwd, 'package.json'), 'utf8')).toContain('mine');
});

test("`call` replays a finding's call", async () => {
  const crash = `({ params }, answer) => params?.arguments?.since && answer(${JSON.stringify(fails('since.getTime is not a function'))})`;
  const { command, args } = programServer([tool('list', { since: text })], crash);
  const { report } = await firstcallJson(['live', '--call', 'all', '--', command, ...args]);
  const [{ findings, calls, replay }] = report.targets;
  const failing = calls.find(({ id }) => id === findings[0].call).arguments;
  const [bad, good] = await Promise.all(
    [failing, {}].map((sent) => firstcall(['call', 'list', '--args', JSON.stringify(sent), ...replay])),
  );
  expect([bad.code, good.code]).toEqual([1, 0]);
  expect(bad.stdout).toMatch(/is not a function[\s\S]*tool-crashes/);
  expect(good.stdout).toContain('Fine.');
});
