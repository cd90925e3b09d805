import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';

export interface Refusal {
  status: number;
  message: string;
}

export const isLoopback = (hostname: string): boolean => /^(localhost|127(\.\d{1,3}){3}|\[?::1\]?)$/i.test(hostname);

const digestOf = (text: string) => createHash('sha256').update(text).digest();

/**
 * Why a request is turned away, if it is. On loopback the Host and the Origin must be loopback too,
 * or a web page could reach the port under a name of its own.
 */
export function refusalOf(headers: IncomingHttpHeaders, isOnLoopback: boolean, token?: string): Refusal | undefined {
  const host = URL.parse(`http://${headers.host}`);
  if (isOnLoopback && (!host || host.username || !isLoopback(host.hostname)))
    return { status: 403, message: 'The Host header must name this machine.' };
  const origin = headers.origin === undefined ? undefined : URL.parse(headers.origin);
  if (origin === null || (origin && !(isOnLoopback ? isLoopback(origin.hostname) : origin.host === host?.host)))
    return { status: 403, message: 'Requests from this origin are not served.' };
  const given = /^Bearer +(.*)$/i.exec(headers.authorization ?? '')?.[1] ?? '';
  if (token === undefined || timingSafeEqual(digestOf(given), digestOf(token))) return undefined;
  return { status: 401, message: 'The bearer token is missing or wrong.' };
}
