import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { isObject } from '../json/values.js';
import { causeOf, UserError } from '../system/errors.js';
import { LIMITS, megabytes } from '../system/limits.js';
import { isLoopback, type Refusal, refusalOf } from './access.js';
import { readMessage } from './messages.js';
import type { Guard } from './types.js';

export const TOKEN_VARIABLE = 'FIRSTCALL_GUARD_TOKEN';

export interface HttpOptions {
  port: number;
  address?: string;
  token?: string;
}

function refuse(response: ServerResponse, { status, message }: Refusal): void {
  if (status === 401) response.setHeader('www-authenticate', 'Bearer');
  response.writeHead(status, { 'content-type': 'application/json' });
  response.end(JSON.stringify({ jsonrpc: '2.0', id: null, error: { code: -32000, message } }));
}

async function readBody(request: IncomingMessage): Promise<{ body: unknown } | Refusal> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    bytes += chunk.length;
    if (bytes > LIMITS.requestBytes) return { status: 413, message: `The limit is ${megabytes(LIMITS.requestBytes)}.` };
    chunks.push(chunk);
  }
  const body = readMessage(Buffer.concat(chunks).toString());
  if (body !== undefined) return { body };
  return { status: 400, message: `The body must be JSON of at most ${LIMITS.nesting} levels.` };
}

/** Streamable HTTP. Each client has a session, so that it can cancel its own calls and no others. */
export async function listenOnHttp(guard: Guard, { port, address = '127.0.0.1', token }: HttpOptions) {
  if (!isLoopback(address) && !token)
    throw new UserError(
      `Anyone who reaches ${address} could start runs. Set ${TOKEN_VARIABLE} to a long secret, which clients must then send as a bearer token.`,
    );
  /** The least recently used comes first. */
  const sessions = new Map<string, StreamableHTTPServerTransport>();

  async function newSession(): Promise<StreamableHTTPServerTransport> {
    const transport: StreamableHTTPServerTransport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized(id) {
        sessions.set(id, transport);
        if (sessions.size > LIMITS.sessions) void sessions.values().next().value?.close();
      },
    });
    transport.onclose = () => sessions.delete(transport.sessionId ?? '');
    await guard.connect(transport);
    return transport;
  }

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const refusal = refusalOf(request.headers, isLoopback(address), token);
    if (refusal) return refuse(response, refusal);
    if (!/^\/(mcp\/?)?(\?|$)/.test(request.url ?? '')) return refuse(response, { status: 404, message: 'Use /mcp.' });
    const read = request.method === 'POST' ? await readBody(request) : { body: undefined };
    if ('status' in read) return refuse(response.setHeader('connection', 'close'), read);

    const id = request.headers['mcp-session-id']?.toString();
    const transport = id === undefined ? await newSession() : sessions.get(id);
    if (!transport) return refuse(response, { status: 404, message: 'There is no such session.' });
    if (id !== undefined && sessions.delete(id)) sessions.set(id, transport);
    const { body } = read;
    // A client that hangs up can never get its answer, so its run is aborted before it costs more.
    response.on('close', () => {
      const requestId = isObject(body) && body.method === 'tools/call' ? body.id : undefined;
      if (requestId !== undefined && !response.writableEnded)
        transport.onmessage?.({ jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId } });
      if (transport.sessionId === undefined) void transport.close();
    });
    await transport.handleRequest(request, response, body);
  }

  const server = createServer((request, response) => void handle(request, response).catch(() => response.destroy()));
  await once(server.listen(port, address.replace(/^\[|\]$/g, '')), 'listening').catch((error) => {
    throw new UserError(`Cannot listen on ${address}, port ${port}: ${causeOf(error)}.`);
  });
  const bound = server.address() as AddressInfo;
  return {
    url: `http://${bound.family === 'IPv6' ? `[${bound.address}]` : bound.address}:${bound.port}/mcp`,
    async close(): Promise<void> {
      server.close();
      await Promise.all([...sessions.values()].map((transport) => transport.close()));
      server.closeAllConnections();
    },
  };
}
