import { createServer, type IncomingHttpHeaders, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { causeOf } from '../system/errors.js';
import { readBody } from './network/messages.js';

export interface ApiRequest {
  method: string;
  path: string;
  query: URLSearchParams;
  headers: IncomingHttpHeaders;
  body: Buffer;
}

export interface ApiReply {
  status?: number;
  headers?: Record<string, string>;
  body?: unknown;
}

/** Answers a request, or leaves it to the next handler. */
export type Handler = (request: ApiRequest) => ApiReply | undefined | Promise<ApiReply | undefined>;

export interface LoopbackServer {
  url: string;
  close(): Promise<void>;
}

export const apiError = (status: number, type: string, message: string): ApiReply => ({
  status,
  body: { error: { type, message } },
});

/** A handler for a line such as `GET /v2/actors/:id`. The `:parts` follow the request as arguments. */
export function route(line: string, answer: (request: ApiRequest, ...parts: string[]) => ReturnType<Handler>): Handler {
  const pattern = new RegExp(`^${line.replace(/:\w+/g, '([^/]+)')}$`);
  return (request) => {
    const parts = pattern.exec(`${request.method} ${request.path}`)?.slice(1);
    return parts && answer(request, ...parts.map(decodeURIComponent));
  };
}

async function readRequest(incoming: IncomingMessage): Promise<ApiRequest> {
  const { method = 'GET', headers } = incoming;
  const { pathname, searchParams } = new URL(incoming.url ?? '/', 'http://localhost');
  const body = await readBody(incoming);
  return { method, path: pathname.replace('/v2/acts', '/v2/actors'), query: searchParams, headers, body };
}

async function answer(incoming: IncomingMessage, handlers: Handler[]): Promise<ApiReply> {
  try {
    const request = await readRequest(incoming);
    for (const handler of handlers) {
      const reply = await handler(request);
      if (reply) return reply;
    }
    return apiError(404, 'record-not-found', `Nothing at ${request.method} ${request.path}`);
  } catch (error) {
    // Not a 5xx, which apify-client would retry.
    return apiError(400, 'loopback-error', causeOf(error));
  }
}

/** Serves JSON on a free port of 127.0.0.1. */
export async function serveOnLoopback(handlers: Handler[]): Promise<LoopbackServer> {
  const server = createServer(async (incoming, response) => {
    const { status = 200, headers, body } = await answer(incoming, handlers);
    response.writeHead(status, { 'content-type': 'application/json; charset=utf-8', ...headers });
    response.end(Buffer.isBuffer(body) ? body : JSON.stringify(body));
  });
  await new Promise<void>((listening) => server.listen(0, '127.0.0.1', listening));
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () =>
      new Promise((closed) => {
        server.close(() => closed());
        server.closeAllConnections();
      }),
  };
}
