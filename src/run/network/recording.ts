import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { z } from 'zod';
import { readDocument } from '../../json/document.js';
import { conform } from '../../json/shape.js';
import { credentialsIn, type Headers, isCredentialParameter, scrubber } from '../../secrets/credentials.js';
import { Undetermined } from '../../system/errors.js';
import { LIMITS } from '../../system/limits.js';
import { displayPath } from '../../system/paths.js';
import { writeAtomically } from '../../system/write-file.js';

const exchangeFormat = z.strictObject({
  call: z.string(),
  request: z.strictObject({ method: z.string(), url: z.string(), body: z.string().optional() }),
  response: z.strictObject({
    status: z.int().min(200).max(999),
    headers: z.record(z.string(), z.string()),
    body: z.string(),
    encoding: z.literal('base64').optional(),
  }),
});
const recordingFormat = z.strictObject({ formatVersion: z.literal(1), exchanges: z.array(exchangeFormat) });

type Exchange = z.infer<typeof exchangeFormat>;

export interface SeenRequest {
  method: string;
  url: string;
  headers: Headers;
  body: Buffer;
}

export interface SeenResponse {
  status: number;
  headers: Headers;
  body: Buffer;
}

export interface SeenExchange {
  call: string;
  request: SeenRequest;
  response: SeenResponse;
}

/** They describe one transfer, and would be wrong for the stored body, or differ in every recording. */
const TRANSFER_HEADER = /^(content-(length|encoding)|transfer-encoding|connection|keep-alive|date|age|alt-svc|:.*)$/i;

type Scrub = (text: string) => string;

const textOf = (body: Buffer) => body.toString(isUtf8(body) ? 'utf8' : 'latin1');
const requestCredentials = ({ headers, url, body }: SeenRequest) => credentialsIn(headers, url, textOf(body));

/** A request as it is stored and looked up. Its headers are in neither. */
function storedRequest({ method, url, headers, body }: SeenRequest, scrub: Scrub): Exchange['request'] {
  // A multipart boundary is random, and would never match again.
  const boundary = /boundary="?([^";]+)/.exec(String(headers['content-type']))?.[1];
  const text = scrub(boundary ? textOf(body).replaceAll(boundary, 'boundary') : textOf(body));
  const stored = isUtf8(body) ? text : `sha256:${createHash('sha256').update(text).digest('hex')}`;
  return { method, url: scrub(url), body: stored || undefined };
}

function storedResponse({ status, headers, body }: SeenResponse, scrub: Scrub): Exchange['response'] {
  const kept = Object.entries(headers)
    .filter(([name]) => !TRANSFER_HEADER.test(name) && !isCredentialParameter(name))
    .map(([name, value = '']) => [name, scrub([value].flat().join(', '))]);
  const text = scrub(textOf(body));
  const content = isUtf8(body)
    ? { body: text }
    : { body: Buffer.from(text, 'latin1').toString('base64'), encoding: 'base64' as const };
  return { status, headers: Object.fromEntries(kept), ...content };
}

/** Writes the traffic with its credentials removed: the known `secrets`, and those that the traffic itself shows. */
export function saveRecording(file: string, seen: readonly SeenExchange[], secrets: readonly string[]): void {
  const learned = seen.flatMap(({ request, response }) => [
    ...requestCredentials(request),
    ...credentialsIn(response.headers, textOf(response.body)),
  ]);
  const scrub = scrubber([...new Set([...secrets, ...learned])]);
  const exchanges = seen
    .toSorted((a, b) => (a.call < b.call ? -1 : Number(a.call > b.call)))
    .map(({ call, request, response }) => ({
      call,
      request: storedRequest(request, scrub),
      response: storedResponse(response, scrub),
    }));
  writeAtomically(file, `${JSON.stringify({ formatVersion: 1, exchanges }, null, 2)}\n`);
}

/** Gives the recorded answer to a request or, if there is none, the request in words that are safe to print. */
export type Player = (request: SeenRequest) => SeenResponse | string;

/** Reads a recording. It gives a player for each run. */
export function loadRecording(file: string): (call: string, secrets: readonly string[]) => Player {
  if (!existsSync(file)) throw new Undetermined(`there is no ${displayPath(file)}; make it with --network record`);
  const { exchanges } = conform(readDocument(file, LIMITS.reportFileBytes), recordingFormat);

  return (call, secrets) => {
    const played = new Set<Exchange>();
    return (seen) => {
      const { method, url, body } = storedRequest(seen, scrubber([...secrets, ...requestCredentials(seen)]));
      const matches = exchanges.filter(
        ({ request }) => request.method === method && request.url === url && request.body === body,
      );
      // A repeated request gets the answers that this call got, in their order, and then the last one again.
      const ofThisCall = matches.filter((exchange) => exchange.call === call);
      const candidates = ofThisCall.length > 0 ? ofThisCall : matches;
      const exchange = candidates.find((candidate) => !played.has(candidate)) ?? candidates.at(-1);
      if (!exchange) return `${method} ${url}`;
      played.add(exchange);
      const { status, headers, body: content, encoding } = exchange.response;
      return { status, headers, body: Buffer.from(content, encoding) };
    };
  };
}
