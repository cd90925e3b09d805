import type { AttemptedRequest } from '../../core/run.js';
import { type MadeUpAnswer, madeUpAnswer } from '../../core/upstream.js';
import { sleep } from './clock.js';
import { isObject, namedError, optionsIn, parse } from './host.js';
import { textOf } from './input.js';
import { ownRunAnswer } from './own-run.js';
import { end, trace, whenCalled } from './trace.js';

const MOST_REQUESTS = 40;

export const STATUS_TEXTS: Record<number, string> = {
  200: 'OK',
  429: 'Too Many Requests',
  500: 'Internal Server Error',
};

let unanswered = 0;

export const isAwaitingAnswer = (): boolean => unanswered > 0;

export function bodyText(body: unknown): string | undefined {
  if (body === undefined || body === null) return undefined;
  return body instanceof URLSearchParams || body instanceof Uint8Array ? String(body) : textOf(body);
}

export function record(method: unknown, url: unknown, body?: unknown): void {
  const request: AttemptedRequest = { method: String(method).toUpperCase(), url: String(url), body: bodyText(body) };
  if (trace.requests.push(request) >= MOST_REQUESTS) end('cap');
}

/** Records a request and gives the made-up answer. With no upstream it never settles; one that is down rejects. */
export async function send(method: unknown, url: unknown, body?: unknown, accept = ''): Promise<MadeUpAnswer> {
  const ofPlatform = ownRunAnswer(String(method), String(url), bodyText(body));
  if (ofPlatform) return ofPlatform;
  record(method, url, body);
  unanswered++;
  const { upstream } = await whenCalled();
  if (!upstream) return new Promise(() => {});
  unanswered--;
  await sleep(1);
  const answer = madeUpAnswer(upstream, accept);
  if (answer) return answer;
  throw namedError('Error', 'connect ECONNREFUSED', { code: 'ECONNREFUSED' });
}

/** A call of a service's SDK, which throws on any answer but a good one. */
export async function callService(name: string, args: unknown): Promise<unknown> {
  const { status, body } = await send('CALL', name, args);
  if (status === 200) return parse(body);
  throw namedError('Error', `${status} ${STATUS_TEXTS[status]}`, { status, statusCode: status });
}

export function acceptIn(headers: unknown): string {
  const entries = headers instanceof Headers ? [...headers] : Object.entries(optionsIn(headers));
  return String(entries.find(([name]) => name.toLowerCase() === 'accept')?.[1] ?? '');
}

export function withQuery(address: string, query: unknown): string {
  const url = new URL(address);
  if (!query) return url.href;
  const isPlain = isObject(query) && !(query instanceof URLSearchParams);
  const pairs = isPlain
    ? Object.entries(query).flatMap(([name, value]) => [value ?? []].flat().map((item) => [name, textOf(item)]))
    : (query as string);
  const added = String(new URLSearchParams(pairs));
  return added ? url.href.replace(/#.*|$/, `${url.search ? '&' : '?'}${added}`) : url.href;
}

export const joinUrl = (base: unknown, path: unknown): string =>
  base && !/^[a-z][a-z\d+.-]*:\/\//i.test(String(path))
    ? `${String(base).replace(/\/+$/, '')}${path ? `/${String(path).replace(/^\/+/, '')}` : ''}`
    : String(path);
