import { isUtf8 } from 'node:buffer';
import type { AttemptedRequest } from '../../core/run.js';
import { APIFY_API, type GatewayHandlers } from './gateway.js';
import type { Route } from './index.js';
import type { HttpRequest, HttpResponse } from './messages.js';

export const PROXY_STATUS_PATH = '/firstcall-proxy-status';
export const PROXY_PASSWORD = 'local';

/** Requests that start together arrive within this time of each other. */
const TOGETHER_MS = 40;
/** Code may ask a made-up upstream for the next page, or try it again, for ever. */
const MADE_UP_CAPS = { requests: 100, ms: 10_000 };

/** What the SDK asks before it uses Apify Proxy, by path. These are no requests of the Actor's own. */
const PROXY_CHECKS: [string, unknown][] = [
  [PROXY_STATUS_PATH, { connected: true, connectionError: null, isManInTheMiddle: false }],
  ['/v2/users/me', { data: { id: 'local', username: 'local', proxy: { password: PROXY_PASSWORD } } }],
];
const NO_API = { error: { type: 'local-run', message: 'A local run by firstcall has no Apify API.' } };

const jsonResponse = (status: number, body: unknown): HttpResponse => ({
  status,
  headers: { 'content-type': 'application/json' },
  body: Buffer.from(JSON.stringify(body)),
});

/** Follows one run's traffic, and says when the run has been followed far enough. */
export class Traffic implements GatewayHandlers {
  /** The first request to the Apify API that was turned down. */
  apiRequest?: string;
  hasUnreadable = false;
  readonly opensTunnels: boolean;
  private count = 0;
  private readonly stopping = new AbortController();
  private quiet?: NodeJS.Timeout;

  constructor(
    private readonly route: Route,
    private readonly note: (request: AttemptedRequest) => void,
  ) {
    this.opensTunnels = route.kind === 'live';
  }

  get stopSignal(): AbortSignal {
    return this.stopping.signal;
  }

  async answer(request: HttpRequest, signal: AbortSignal): Promise<HttpResponse | undefined> {
    const { method, url, body, headers } = request;
    const check = PROXY_CHECKS.find(([path]) => url.startsWith(APIFY_API + path));
    if (check) return jsonResponse(200, check[1]);
    this.note({ method, url, body: body.toString(isUtf8(body) ? 'utf8' : 'base64') || undefined });
    const isForGateway = url.startsWith(APIFY_API) && headers.host !== new URL(APIFY_API).host;
    // Any answer, or a closed connection, would send the code on to handle it.
    if (this.route.kind === 'held' || (this.route.kind === 'made-up' && isForGateway)) return this.hold();
    if (this.route.kind === 'made-up') this.keepToCaps();
    if (!isForGateway) return this.route.answer(request, signal);
    this.apiRequest ??= `${method} ${new URL(url).pathname}`;
    return jsonResponse(403, NO_API);
  }

  onUnreadable(): void {
    this.hasUnreadable = true;
    if (this.route.kind === 'held') this.stop();
    if (this.route.kind === 'made-up') this.keepToCaps();
  }

  private readonly stop = () => this.stopping.abort();

  private hold(): Promise<never> {
    clearTimeout(this.quiet);
    this.quiet = setTimeout(this.stop, TOGETHER_MS).unref();
    return new Promise(() => {});
  }

  private keepToCaps(): void {
    if (this.count++ === 0) setTimeout(this.stop, MADE_UP_CAPS.ms).unref();
    if (this.count >= MADE_UP_CAPS.requests) this.stop();
  }
}
