import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { createMcpHandler, McpServer as StatelessServer } from '@modelcontextprotocol/server';
import { describe, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { live } from '../../src/index.js';
import { firstcall, firstcallJson, start } from '../support/cli.js';
import { folderWith } from '../support/fixtures.js';
import { listen, programServer, rulesOf, says, scriptedServer, tool } from './support.js';

const outcomeOf = ({ calls }, id = 'minimal') => calls.find((call) => call.id === id).observed?.outcome;
const namesIn = ({ targets }) => targets.map(({ name }) => name);
const commandOf = ({ command, args }) => ['--', command, ...args];
const isAlive = (pid) => existsSync(`/proc/${pid}`) && !/^\d+ \(.*\) Z/.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));

function withEcho(server, inputSchema = { word: z.string() }) {
  server.registerTool(
    'echo',
    { description: 'Repeats.', inputSchema, annotations: { readOnlyHint: true } },
    ({ word }) => says(`Heard ${word}`).result,
  );
  return server;
}
const info = { name: 'real', version: '1' };

describe("the SDKs' own servers", () => {
  test('Streamable HTTP, with a session that is ended afterwards', async () => {
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: randomUUID });
    await withEcho(new McpServer(info)).connect(transport);
    const methods = [];
    const { origin } = await listen((request, response) => {
      methods.push(request.method);
      return transport.handleRequest(request, response);
    });
    const [echo] = (await live({ url: origin }, { call: 'all' })).targets;
    expect([outcomeOf(echo), outcomeOf(echo, 'empty'), rulesOf(echo)]).toEqual(['succeeded', 'refused', []]);
    expect(methods.at(-1)).toBe('DELETE');
  });

  test('the older SSE', async () => {
    let transport = null;
    const { origin } = await listen((request, response) => {
      if (request.url.startsWith('/messages')) return transport.handlePostMessage(request, response);
      if (request.method !== 'GET') return response.writeHead(405).end();
      transport = new SSEServerTransport('/messages', response);
      return withEcho(new McpServer(info)).connect(transport);
    });
    expect(outcomeOf((await live({ url: `${origin}/sse` }, { call: 'all' })).targets[0])).toBe('succeeded');
  });

  test('the stateless revision over HTTP, with a parameter that goes into a header', async () => {
    const word = z.string().meta({ 'x-mcp-header': 'Word', examples: [' zoë '] });
    const handler = createMcpHandler(() => withEcho(new StatelessServer(info), z.object({ word })), {
      legacy: 'reject',
    });
    const { origin } = await listen(toNodeHandler(handler));
    const { stderr, report } = await firstcallJson(['live', '--url', origin, '--call', 'all']);
    expect(stderr).toContain('real, MCP 2026-07-28');
    expect(report.targets[0].calls.find(({ id }) => id === 'minimal').observed.message).toBe('Heard  zoë');
  });

  test('the stateless revision over stdio', async () => {
    const source = `
      import { McpServer } from '@modelcontextprotocol/server';
      import { serveStdio } from '@modelcontextprotocol/server/stdio';
      serveStdio(() => {
        const server = new McpServer({ name: 'real', version: '1' });
        server.registerTool('now', { annotations: { readOnlyHint: true } }, () => ({ content: [{ type: 'text', text: 'Noon' }] }));
        return server;
      }, { legacy: 'reject' });`;
    const report = await live(
      { command: process.execPath, args: ['--input-type=module', '-e', source] },
      { call: 'all' },
    );
    expect(outcomeOf(report.targets[0])).toBe('succeeded');
  });
});

describe('revisions', () => {
  test.each(['2024-11-05', '2025-03-26', '2025-06-18', '2025-11-25'])('%s', async (revision) => {
    const server = await scriptedServer({ tools: [tool('a')], revision });
    expect(namesIn(await live(server))).toEqual(['a']);
    expect(server.seen.at(-1).headers['mcp-protocol-version']).toBe(revision);
  });

  test('one that firstcall does not know', async () => {
    await expect(live(await scriptedServer({ revision: '2031-01-01' }))).rejects.toThrow('speaks MCP 2031-01-01');
  });

  test.each([
    ['exits', '({ method }) => method === "server/discover" && process.exit(1)'],
    ['says nothing', '({ method }) => method === "server/discover"'],
  ])('an older server that %s when asked for the stateless one', async (_, onMessage) => {
    expect(namesIn(await live(programServer([tool('a')], onMessage)))).toEqual(['a']);
  });
});

describe('pages', () => {
  test('an empty cursor is a cursor', async () => {
    const list = ({ cursor }) => ({
      result: cursor === '' ? { tools: [tool('b')] } : { tools: [tool('a')], nextCursor: '' },
    });
    expect(namesIn(await live(await scriptedServer({ list })))).toEqual(['a', 'b']);
  });

  test.each([
    ['repeats a cursor', '"again"'],
    ['limit of 1000 pages', 'String(message.id)'],
  ])('pages that never end: %s', async (words, cursor) => {
    const server = programServer(
      [tool('a')],
      `(message, answer) => message.method === 'tools/list' && answer({ result: { tools, nextCursor: ${cursor} } })`,
    );
    expect((await live(server)).targets).toMatchObject([
      { name: 'a', findings: [] },
      { undetermined: expect.stringContaining(words) },
    ]);
  });
});

describe('a server that misbehaves', () => {
  const tools = [tool('bad'), tool('good')];
  const onBadCall = (action) =>
    `({ params }, answer) => { if (params?.name !== 'bad') return; ${action}; return true; }`;

  test.each([
    ['hangs', 'for (;;);', 'timed-out', 'no answer within 2 s'],
    ['floods one line', 'process.stdout.write("x".repeat(17 * 2 ** 20))', 'transport-failed', 'limit of 16 MB'],
    [
      'floods lines',
      'process.stdout.write(("x".repeat(999) + "\\n").repeat(17_000))',
      'transport-failed',
      'limit of 16 MB',
    ],
    [
      'nests',
      'answer({ result: JSON.parse(\'{"a":\'.repeat(99) + 1 + "}".repeat(99)) })',
      'transport-failed',
      'nests deeper',
    ],
  ])('%s in a call, and the next tool is still called', async (_, action, outcome, words) => {
    const [bad, good] = (await live(programServer(tools, onBadCall(action)), { call: 'all', timeoutSecs: 2 })).targets;
    expect([outcomeOf(bad), outcomeOf(good)]).toEqual([outcome, 'succeeded']);
    expect(bad.undetermined).toContain(words);
  });

  test('crashes for lack of an argument', async () => {
    const server = programServer(
      [tool('bad', { name: { type: 'string' } })],
      `({ params }) => void (params?.name === 'bad' && params.arguments.name.trim())`,
    );
    expect(rulesOf((await live(server, { call: 'all' })).targets[0], 'error')).toEqual(['listed-call-fails']);
  });

  test.each([
    [{ command: 'no-such-program-here' }, 'Cannot start no-such-program-here: no such file'],
    [{ command: process.execPath, args: ['-e', 'throw new Error("no key")'] }, 'exited with code 1: Error: no key'],
    [{ url: 'http://127.0.0.1:1/mcp' }, 'Cannot connect to http://127.0.0.1:1'],
    [{ command: 'node server.js' }, 'give each word separately'],
    [{ url: 'localhost:3000' }, 'starts with http://'],
    [{ transport: {} }, 'must be a transport of the MCP SDK'],
  ])('cannot be reached: %j', (address, words) => expect(live(address)).rejects.toThrow(words));

  test('is not at that path', async () => {
    const { origin } = await listen((_, response) => response.writeHead(404).end());
    await expect(live({ url: origin })).rejects.toThrow("Check the URL's path");
  });

  test('is silent on stdio, and has printed why', async () => {
    const args = ['-e', 'console.error("Listening, key", process.env.API_KEY); process.stdin.resume()'];
    const address = { command: process.execPath, args, env: { API_KEY: 'k7Qp2xVb9LmZ4tRw8YcN' } };
    await expect(live(address, { timeoutSecs: 1 })).rejects.toThrow('It printed: Listening, key [secret]');
  });

  test.each([
    [['--timeout', '0.3', '--', process.execPath, '-e', 'setInterval(() => {}, 99)'], 'no answer within 0.3 s'],
    [['--url', 'http://127.0.0.1:1', '--header', 'no colon'], '"Name: value"'],
    [[], 'Name a server'],
    [['node', 'server.js'], 'goes after --'],
  ])('the command says so, with no stack: %j', async (args, words) => {
    const { code, stdout, stderr } = await firstcall(['live', ...args]);
    expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
    expect(stderr).toContain(words);
    expect(stderr).not.toMatch(/^\s+at /m);
  });

  test.each([
    ['answers 500', ({ response }) => void response.writeHead(500).end('oops'), 'HTTP 500: oops'],
    ['drops the connection', ({ request }) => void request.socket.destroy(), 'closed'],
    [
      'ends its stream',
      ({ response }) => void response.writeHead(200, { 'content-type': 'text/event-stream' }).end(),
      'no answer',
    ],
    [
      'floods its stream',
      ({ response }) =>
        void response
          .writeHead(200, { 'content-type': 'text/event-stream' })
          .write(': x\n'.padStart(17 * 2 ** 20, ':')),
      'limit of 16 MB',
    ],
  ])('%s over HTTP, and the call is not retried', async (_, act, words) => {
    const server = await scriptedServer({ tools: [tool('a')], call: (_args, exchange) => act(exchange) });
    const [target] = (await live(server, { call: 'all', maxCalls: 1 })).targets;
    expect([outcomeOf(target), server.calls().length]).toEqual(['transport-failed', 1]);
    expect(target.undetermined).toContain(words);
  });

  test.skipIf(process.platform !== 'linux')('Ctrl-C ends its whole tree, and the report is still written', async () => {
    const server = programServer(tools, onBadCall('note(process.pid + " " + spawn("sleep", ["60"]).pid)'));
    const out = folderWith();
    const { child, done } = start(['live', '--call', 'all', '--out', out, ...commandOf(server)]);
    await vi.waitUntil(() => existsSync(server.notes), { timeout: 60_000 });
    child.kill('SIGINT');
    expect((await done).code).toBe(2);
    expect(JSON.parse(readFileSync(join(out, 'report.json'), 'utf8')).targets.at(-1).undetermined).toContain(
      'interrupted',
    );
    await vi.waitUntil(() => !readFileSync(server.notes, 'utf8').trim().split(' ').some(isAlive), { timeout: 10_000 });
  });
});

describe('credentials', () => {
  const secret = 'sk-very-private-1234';
  const header = ['--header', `Authorization: Bearer ${secret}`];

  test('do not follow a redirect, or an SSE endpoint, to another origin', async () => {
    const elsewhere = await scriptedServer({ tools: [tool('a')] });
    const redirecting = await listen((_, response) => response.writeHead(307, { location: elsewhere.url }).end());
    const pointing = await listen(({ method }, response) =>
      method === 'GET'
        ? response
            .writeHead(200, { 'content-type': 'text/event-stream' })
            .write(`event: endpoint\ndata: ${elsewhere.url}\n\n`)
        : response.writeHead(405).end(),
    );
    for (const { origin: url } of [redirecting, pointing])
      await expect(live({ url, headers: { Authorization: secret } })).rejects.toThrow(
        /not followed|origin does not match/,
      );
    expect(elsewhere.seen).toEqual([]);
  });

  test('reach no report, although the server repeats them', async () => {
    const listed = tool('a', { q: { type: 'string', description: `Signed in with ${secret}` } });
    const call = (_, { request }) => says(`Error: ${'x'.repeat(478)} ${request.headers.authorization}`);
    const server = await scriptedServer({ tools: [listed], call });
    const out = folderWith();
    const { stdout, stderr } = await firstcall(['live', '--url', server.url, ...header, '--call', 'all', '--out', out]);
    expect(server.calls()[0].headers.authorization).toBe(`Bearer ${secret}`);
    const files = ['report.json', 'calls.csv', 'fields.csv', 'findings.csv'].map((name) =>
      readFileSync(join(out, name), 'utf8'),
    );
    expect(files[0]).toContain('Signed in with [secret]');
    expect([stdout, stderr, ...files].join()).not.toContain('sk-very');
  });

  test('a 401 says whether the token is missing or refused, and what the server asks for', async () => {
    const challenge = 'Bearer realm="notes", scope="notes:read"';
    const { origin: url } = await listen((request, response) =>
      response.writeHead(401, { 'www-authenticate': challenge }).end(`Bad ${request.headers.authorization}`),
    );
    const asks = `WWW-Authenticate asks for ${challenge}`;
    await expect(live({ url })).rejects.toThrow(`HTTP 401: the token is missing (send one with --header); ${asks}`);
    await expect(live({ url, headers: { Authorization: `Bearer ${secret}` } })).rejects.toThrow(
      `HTTP 401: it refused the token; ${asks}; it said: Bad [secret].`,
    );
  });

  test('of this shell reach a program only when they are named', async () => {
    const server = programServer([tool('a')], '({ id }) => void (id === 1 && note(JSON.stringify(process.env)))');
    await firstcall(['live', '--env', 'WANTED', ...commandOf(server)], { env: { APIFY_TOKEN: secret, WANTED: 'yes' } });
    const env = JSON.parse(readFileSync(server.notes, 'utf8'));
    expect([env.WANTED, env.APIFY_TOKEN]).toEqual(['yes', undefined]);
  });
});

test('the proxy variables are obeyed', async () => {
  const { url } = await scriptedServer({ tools: [tool('a')] });
  const relayed = [];
  const proxy = await listen((incoming, outgoing) => {
    const { url: wanted, method, headers } = incoming;
    relayed.push(wanted);
    const upstream = request(wanted, { method, headers }, (answer) =>
      answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers)),
    );
    incoming.pipe(upstream).on('error', () => outgoing.destroy());
  });
  expect((await firstcall(['live', '--url', url], { env: { HTTP_PROXY: proxy.origin } })).code).toBe(0);
  expect(relayed).toContain(url);
});

describe('an mcpServers file', () => {
  test('names a program or a URL, with variables, as Windows saves it', async () => {
    const { command, args } = programServer([tool('local')]);
    const remote = await scriptedServer({ tools: [tool('remote')] });
    const mcpServers = {
      one: { command, args },
      two: { type: 'http', url: remote.url, headers: { 'X-Key': `\${KEY}` } },
      broken: 1,
    };
    const cwd = folderWith({
      '.mcp.json': `\ufeff${JSON.stringify({ mcpServers }, null, 2).replaceAll('\n', '\r\n')}`,
    });
    const read = (server) => live({ mcpConfig: join(cwd, '.mcp.json'), server });
    expect(namesIn(await read('one'))).toEqual(['local']);
    expect((await firstcall(['live', '--server', 'two'], { cwd, env: { KEY: 'k-1' } })).stdout).toContain('remote');
    expect(remote.seen[0].headers['x-key']).toBe('k-1');
    await expect(read('two')).rejects.toThrow(/\.mcp\.json:\d+:\d+: it uses \$\{KEY\}/);
    await expect(read('twoo')).rejects.toThrow('Did you mean "two"?');
    await expect(read('broken')).rejects.toThrow(/\.mcp\.json:\d+:\d+: "mcpServers.broken" is wrong/);
  });
});
