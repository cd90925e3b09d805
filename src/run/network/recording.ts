import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import { z } from 'zod';
import { readDocument } from '../../json/document.js';
import { conform } from '../../json/shape.js';
import { isSecretHeader, secretsInTraffic } from '../../secrets/traffic.js';
import { LIMITS } from '../../system/limits.js';
import { type HttpRequest, type HttpResponse, withoutTransferHeaders } from './messages.js';

const attemptFormat = z.strictObject({
  call: z.string(),
  request: z.strictObject({ method: z.string(), url: z.string(), body: z.string().optional() }),
});
const responseFormat = z.strictObject({
  status: z.int().min(200).max(999),
  headers: z.record(z.string(), z.string()),
  body: z.string(),
  encoding: z.literal('base64').optional(),
});
const recordingFormat = z.strictObject({
  formatVersion: z.literal(1),
  exchanges: z.array(attemptFormat.extend({ response: responseFormat.optional() })),
});

/** One with no response is a request whose connection failed. */
export type Exchange = z.infer<typeof recordingFormat>['exchanges'][number];
type StoredResponse = z.infer<typeof responseFormat>;
type Redact = (text: string) => string;

/** They would differ in every recording. */
const CHANGING_HEADER = /^(date|age|alt-svc)$/i;

/** Throws a FileError. */
export const readRecording = (file: string): Exchange[] =>
  conform(readDocument(file, LIMITS.reportFileBytes), recordingFormat).exchanges;

const textOf = (body: Buffer) => body.toString(isUtf8(body) ? 'utf8' : 'latin1');

export const secretsInMessage = (message: HttpRequest | HttpResponse): string[] =>
  secretsInTraffic(message.headers, 'url' in message ? message.url : '', textOf(message.body));

/** A request as it is stored and looked up. Its headers are in neither. */
export function storedRequest({ method, url, headers, body }: HttpRequest, redact: Redact): Exchange['request'] {
  // A multipart boundary is random, and would never match again.
  const boundary = /boundary="?([^";]+)/.exec(String(headers['content-type']))?.[1];
  const text = redact(boundary ? textOf(body).replaceAll(boundary, 'boundary') : textOf(body));
  const stored = isUtf8(body) ? text : `sha256:${createHash('sha256').update(text).digest('hex')}`;
  return { method, url: redact(url), body: stored || undefined };
}

export function storedResponse({ status, headers, body }: HttpResponse, redact: Redact): StoredResponse {
  const kept = Object.entries(withoutTransferHeaders(headers))
    .filter(([name]) => !CHANGING_HEADER.test(name) && !isSecretHeader(name))
    .map(([name, value = '']) => [name, redact([value].flat().join(', '))]);
  const text = redact(textOf(body));
  const content = isUtf8(body)
    ? { body: text }
    : { body: Buffer.from(text, 'latin1').toString('base64'), encoding: 'base64' as const };
  return { status, headers: Object.fromEntries(kept), ...content };
}

export const restoredResponse = ({ status, headers, body, encoding }: StoredResponse): HttpResponse => ({
  status,
  headers,
  body: Buffer.from(body, encoding),
});
