import { randomUUID } from 'node:crypto';
import { apiBaseUrl, apifyClient } from '../apify/api/client.js';
import { apiFailure } from '../apify/api/errors.js';
import {
  type ApiReply,
  type ApiRequest,
  apiError,
  type LoopbackServer,
  route,
  serveOnLoopback,
} from '../run/loopback-http.js';

const PASSED_HEADERS = ['content-type', 'x-apify-request-origin'];

export interface Relay extends LoopbackServer {
  /** What the CLI sends in place of the token. It is worthless once this process has ended. */
  key: string;
}

/**
 * The Apify CLI takes a token only from its arguments or from a file, and a killed process cannot delete a file. So the
 * CLI talks to this relay, which adds the token. A CLI that outlives a killed release can then reach nothing.
 */
export async function startRelay(signal: AbortSignal): Promise<Relay> {
  const key = randomUUID();
  const { httpClient } = apifyClient();

  async function forward({ method, path, query, headers, body }: ApiRequest): Promise<ApiReply> {
    const isJson = headers['content-type']?.includes('json');
    // The CLI makes the address of a ZIP file from the address that it talks to.
    const data = isJson ? Buffer.from(body.toString().replaceAll(server.url, apiBaseUrl())) : body;
    const request = {
      method: method as 'GET',
      url: `${apiBaseUrl()}${path}?${query}`,
      headers: Object.fromEntries(Object.entries(headers).filter(([name]) => PASSED_HEADERS.includes(name))),
      data: data.length > 0 ? data : undefined,
      forceBuffer: true,
      signal,
    };
    try {
      const response = await httpClient.call(request);
      return { status: response.status, body: Buffer.from(response.data ?? '') };
    } catch (error) {
      // The request has been retried already, and the CLI would retry a 429 or a 5xx for minutes more.
      const { status = 500, type = 'relay-failed', message } = apiFailure(error);
      return apiError(status < 500 && status !== 429 ? status : 400, type, message);
    }
  }

  const server: LoopbackServer = await serveOnLoopback([
    ({ headers }) =>
      headers.authorization === `Bearer ${key}` ? undefined : apiError(401, 'invalid-token', 'Wrong key.'),
    // The CLI would write the real answer, which holds the proxy password, to its login file.
    route('GET /v2/users/me', () => ({ body: { data: { id: 'firstcall', username: 'firstcall' } } })),
    // A log streams until its build ends, and the release reads it by itself.
    route('GET /v2/logs/:id', () => ({ headers: { 'content-type': 'text/plain' }, body: Buffer.alloc(0) })),
    forward,
  ]);
  return { ...server, key };
}
