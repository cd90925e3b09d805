import type { Upstream } from './run.js';

export interface MadeUpAnswer {
  status: number;
  contentType: string;
  body: string;
}

const STATUSES = { 'empty-object': 200, 'empty-list': 200, 'rate-limited': 429, 'server-error': 500 };
const EMPTY_PAGE = '<!doctype html><html><head><title></title></head><body></body></html>';

/** The answer to a request with this Accept header. An upstream that is down gives none: it refuses the connection. */
export function madeUpAnswer(upstream: Upstream, accept = ''): MadeUpAnswer | undefined {
  if (upstream === 'down') return undefined;
  const status = STATUSES[upstream];
  return accept.includes('text/html')
    ? { status, contentType: 'text/html; charset=utf-8', body: EMPTY_PAGE }
    : { status, contentType: 'application/json', body: upstream === 'empty-list' ? '[]' : '{}' };
}
