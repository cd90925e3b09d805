import { type IncomingHttpHeaders, request as plainRequest } from 'node:http';
import { request as secureRequest } from 'node:https';
import { buffer } from 'node:stream/consumers';
import { brotliDecompressSync, unzipSync } from 'node:zlib';

/** A whole HTTP request. Its body is decompressed. */
export interface HttpRequest {
  method: string;
  url: string;
  headers: IncomingHttpHeaders;
  body: Buffer;
}

/** A whole HTTP response. Its body is decompressed. */
export interface HttpResponse {
  status: number;
  headers: IncomingHttpHeaders;
  body: Buffer;
}

/** These describe one transfer, and would be wrong for a body that has been read and decompressed. */
const TRANSFER_HEADER = /^(content-(length|encoding)|transfer-encoding|connection|keep-alive|expect|proxy-.*)$/i;

export const withoutTransferHeaders = (headers: IncomingHttpHeaders): IncomingHttpHeaders =>
  Object.fromEntries(Object.entries(headers).filter(([name]) => !TRANSFER_HEADER.test(name)));

export async function readBody(message: NodeJS.ReadableStream & { headers: IncomingHttpHeaders }): Promise<Buffer> {
  const body = await buffer(message);
  const encoding = body.length > 0 ? message.headers['content-encoding']?.toLowerCase() : undefined;
  if (encoding === 'br') return brotliDecompressSync(body);
  return encoding === 'gzip' || encoding === 'deflate' ? unzipSync(body) : body;
}

/** Sends a request to its real upstream. Gives undefined if no whole answer comes. */
export function forward({ method, url, headers, body }: HttpRequest, signal: AbortSignal) {
  const sent = withoutTransferHeaders(headers);
  // Only these are decompressed above.
  if (sent['accept-encoding']) sent['accept-encoding'] = 'gzip, deflate, br';
  if (body.length > 0) sent['content-length'] = String(body.length);
  const send = url.startsWith('https:') ? secureRequest : plainRequest;
  return new Promise<HttpResponse>((resolve, reject) => {
    send(url, { method, headers: sent, agent: false, signal }, (answer) => {
      const { statusCode: status = 502, headers: given } = answer;
      readBody(answer).then((content) => resolve({ status, headers: given, body: content }), reject);
    })
      .on('error', reject)
      .end(body);
  }).catch(() => undefined);
}
