import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { folderWith } from '../support/fixtures.js';

export const tool = (name, properties = {}, root = {}, more = {}) => ({
  name,
  description: 'A tool.',
  inputSchema: { type: 'object', properties, ...root },
  annotations: { readOnlyHint: true },
  ...more,
});

export const says = (text, more = {}) => ({ result: { content: [{ type: 'text', text }], ...more } });

/** An HTTP server on loopback that lasts for one test. Gives its origin. */
export async function listen(handler) {
  const server = createServer(handler);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  return { server, origin: `http://127.0.0.1:${server.address().port}` };
}

/** A server that sends exactly what it is told to. `seen` has every message with its headers. */
export async function scriptedServer({
  tools = [],
  call = () => says('Fine.'),
  list = undefined,
  revision = '2025-06-18',
}) {
  const seen = [];
  const { origin } = await listen(async (request, response) => {
    if (request.method !== 'POST') return response.writeHead(405).end();
    const message = await json(request);
    const { id, method, params } = message;
    seen.push({ ...message, headers: request.headers });
    if (id === undefined) return response.writeHead(202).end();
    const answers = {
      initialize: () => ({ result: { protocolVersion: revision, capabilities: {}, serverInfo: { name: 'scripted' } } }),
      'tools/list': () => list?.(params, response) ?? { result: { tools } },
      'tools/call': () => call(params.arguments, { name: params.name, request, response }),
    };
    const answer = method in answers ? await answers[method]() : { error: { code: -32601, message: 'Unknown' } };
    if (answer)
      response.setHeader('content-type', 'application/json').end(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
  });
  return { url: `${origin}/mcp`, seen, calls: () => seen.filter(({ method }) => method === 'tools/call') };
}

/**
 * A stdio server. `onMessage` is the source of a function of (message, answer) that runs in it;
 * where it gives nothing, the server answers as a well-behaved one with these tools.
 */
export function programServer(tools, onMessage = '() => {}') {
  const folder = folderWith({
    'server.mjs': `
      import fs from 'node:fs';
      import { spawn } from 'node:child_process';
      import { createInterface } from 'node:readline';
      const tools = ${JSON.stringify(tools)};
      const note = (text) => fs.appendFileSync(new URL('notes.txt', import.meta.url), text + '\\n');
      for await (const line of createInterface({ input: process.stdin })) {
        const message = JSON.parse(line);
        const answer = (body) => process.stdout.write(JSON.stringify({ jsonrpc: '2.0', id: message.id, ...body }) + '\\n') || true;
        if ((${onMessage})(message, answer) || message.id === undefined) continue;
        if (message.method === 'initialize') answer({ result: { protocolVersion: '2025-06-18', capabilities: {} } });
        else if (message.method === 'tools/list') answer({ result: { tools } });
        else if (message.method === 'tools/call') answer({ result: { content: [{ type: 'text', text: 'Fine.' }] } });
        else answer({ error: { code: -32601, message: 'Unknown' } });
      }`,
  });
  return { command: process.execPath, args: [join(folder, 'server.mjs')], notes: join(folder, 'notes.txt') };
}

export const rulesOf = ({ findings }, severity = undefined) =>
  findings
    .filter((finding) => (severity ? finding.severity === severity : finding.severity !== 'note'))
    .map(({ rule }) => rule);
