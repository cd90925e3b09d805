import { ReadableStream } from 'node:stream/web';
import { setTimeout as sleep } from 'node:timers/promises';
import { SSEClientTransport } from '@modelcontextprotocol/sdk/client/sse.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { FetchLike, Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import { EnvHttpProxyAgent, fetch, type RequestInit } from 'undici';
import { isObject, jsonIn } from '../../json/values.js';
import { causeOf } from '../../system/errors.js';
import { addressSecrets, checkedUrl, type UrlAddress } from './address.js';
import { FloodMeter, type Headers, NoAnswer, notJsonRpc, type OpenWire } from './wire.js';

/** Long enough for the SDK to deliver what a stream held when it ended. */
const SETTLE_MS = 50;
const GOODBYE_MS = 1000;
/** These are about the caller, whatever JSON-RPC error comes with them. */
const GATEKEEPING = [401, 403, 407, 429];

interface Outgoing {
  id: unknown;
  headers?: Headers;
  /** The SDK will pick the stream up again where it ended. */
  isResumable?: boolean;
}

function deepestCause(error: unknown): string {
  const { cause, errors } = (error ?? {}) as Partial<AggregateError>;
  const inner: unknown = cause ?? errors?.[0];
  return inner ? deepestCause(inner) : causeOf(error);
}

const isUnreadable = (error: unknown) => ['ZodError', 'SyntaxError'].includes((error as Error).name);

const asNoAnswer = (error: unknown) => (error instanceof NoAnswer ? error : new NoAnswer(deepestCause(error)));

/** MCP asks for 404. Servers that follow the SDK's examples answer 400 and name the session. */
const endsSession = (status: number, text: string) => status === 404 || (status === 400 && /session/i.test(text));

function httpFailure({ status, headers }: Response, text: string, sent: Headers, address: UrlAddress): NoAnswer {
  const said = /^\s*</.test(text) ? '' : text.replace(/\s+/g, ' ').trim();
  const clauses = [`the server answered with HTTP ${status}`];
  const challenge = headers.get('www-authenticate');
  if (status === 401 || (status === 403 && challenge)) {
    const hasToken = addressSecrets(address).length > 0 || 'authorization' in sent;
    clauses.push(hasToken ? 'it refused the token' : 'the token is missing (send one with --header)');
  }
  if (challenge) clauses.push(`WWW-Authenticate asks for ${challenge}`);
  if (said) clauses.push(clauses.length > 1 ? `it said: ${said}` : said);
  const [opening, ...rest] = clauses;
  return new NoAnswer(rest.length > 0 ? `${opening}: ${rest.join('; ')}` : `${opening}`, undefined, {
    httpStatus: status,
  });
}

/**
 * Streamable HTTP, or the older SSE. The SDK's transports follow a redirect, or an SSE endpoint,
 * only within the origin, so the headers reach no other host.
 */
export const httpWire =
  (address: UrlAddress, kind: 'streamable' | 'sse', timeoutMs: number): OpenWire =>
  async (listener) => {
    const { url, headers } = checkedUrl(address);
    // Each request has its own time limit, and a stream may be silent for as long.
    const dispatcher = new EnvHttpProxyAgent({ headersTimeout: 0, bodyTimeout: 0, connectTimeout: timeoutMs });
    const meter = new FloodMeter(listener);
    const outgoingByBody = new Map<unknown, Outgoing>();
    let wasUnreadable = false;

    async function* metered(body: AsyncIterable<Uint8Array> | null, ended: () => void) {
      try {
        for await (const chunk of body ?? []) {
          if (!meter.admits(chunk)) return;
          yield chunk;
        }
      } finally {
        setTimeout(ended, SETTLE_MS).unref();
      }
    }

    const boundedFetch: FetchLike = async (target, init = {}) => {
      const outgoing = outgoingByBody.get(init.body);
      const sent = { ...Object.fromEntries(new Headers(init.headers)), ...outgoing?.headers };
      const answer = await fetch(target, { ...(init as RequestInit), headers: sent, dispatcher });
      const { status } = answer;
      const chunks = metered(answer.body, () => {
        const hungUp = wasUnreadable ? notJsonRpc() : new NoAnswer('the server closed the connection with no answer');
        if (kind === 'sse' && !outgoing && status === 200) listener.fail(hungUp);
        if (kind !== 'sse' && outgoing?.id !== undefined && status === 200 && !outgoing.isResumable)
          listener.fail(hungUp, outgoing.id);
      });
      const response = new Response(answer.body && (ReadableStream.from(chunks) as BodyInit), {
        status,
        headers: [...answer.headers],
      });
      if (status < 400 || !outgoing) return response;

      // The stateless revision sends its JSON-RPC errors with a 4xx status.
      const text = await response.text();
      const body = jsonIn(text);
      if (sent['mcp-session-id'] && endsSession(status, text))
        throw new NoAnswer('the server keeps ending the session', undefined, { httpStatus: status, isExpired: true });
      if (GATEKEEPING.includes(status) || !isObject(body) || !isObject(body.error) || !('jsonrpc' in body))
        throw httpFailure(response, text, sent, address);
      listener.message({ id: outgoing.id, error: body.error });
      return new Response(null, { status: 202 });
    };

    const options = { fetch: boundedFetch, requestInit: { headers } };
    const transport =
      kind === 'sse' ? new SSEClientTransport(url, options) : new StreamableHTTPClientTransport(url, options);
    transport.onmessage = (message) => listener.message(message);
    transport.onerror = (error) => {
      wasUnreadable ||= isUnreadable(error);
    };

    async function close(): Promise<void> {
      if ('terminateSession' in transport)
        await Promise.race([transport.terminateSession().catch(() => {}), sleep(GOODBYE_MS, 0, { ref: false })]);
      await transport.close();
      await dispatcher.destroy();
    }

    const silence = sleep(timeoutMs, new NoAnswer('the server named no SSE endpoint in time'), { ref: false });
    const failure = await Promise.race([transport.start().catch(asNoAnswer), silence]);
    if (failure) {
      await close();
      throw failure;
    }

    return {
      async send(message, messageHeaders) {
        const body = JSON.stringify(message);
        const outgoing: Outgoing = { id: 'method' in message ? message.id : undefined, headers: messageHeaders };
        const onresumptiontoken = () => Object.assign(outgoing, { isResumable: true });
        meter.note(message);
        if (outgoing.id !== undefined) wasUnreadable = false;
        outgoingByBody.set(body, outgoing);
        try {
          await (transport as Transport).send(message as JSONRPCMessage, { onresumptiontoken });
        } catch (error) {
          throw isUnreadable(error) ? notJsonRpc() : asNoAnswer(error);
        } finally {
          outgoingByBody.delete(body);
        }
      },
      hasSession: () => kind === 'sse' || ('sessionId' in transport && transport.sessionId !== undefined),
      useRevision: (revision) => transport.setProtocolVersion(revision),
      close,
    };
  };
