import { asyncNothing, each, type Fn, isFunction, nothing, type Options, optionsIn } from '../host.js';
import { logAs } from '../log.js';
import { log } from '../packages/apify-log.js';
import { sendWithGot } from '../packages/got.js';
import { trace } from '../trace.js';
import { withGaps } from '../unknown.js';
import { argumentError, expectType } from './arguments.js';
import { createSession, type ProxyConfiguration } from './proxy.js';
import { type Request, RequestQueue } from './requests.js';
import { createRouter } from './router.js';
import { openDataset, openKeyValueStore, pushData, useState } from './storages.js';

/** Requests that are handled side by side, so that the first of them all show before any is answered. */
const BATCH = 20;
const NUMBERS = [
  'maxRequestsPerCrawl',
  'maxRequestRetries',
  'maxConcurrency',
  'minConcurrency',
  'maxRequestsPerMinute',
  'requestHandlerTimeoutSecs',
  'navigationTimeoutSecs',
];

export type Context = Options & { request: Request };

export class BasicCrawler {
  /** The crawlers of SDK 2 and before set no status message. */
  protected hasStatusMessage = true;
  router = createRouter();
  log = log;
  requestQueue?: RequestQueue;
  requestList?: RequestQueue;
  proxyConfiguration?: ProxyConfiguration;
  running = false;
  stats = withGaps('Statistics', {
    state: { requestsFinished: 0, requestsFailed: 0, requestsRetries: 0 },
    calculate: () => ({}),
    toJSON: () => this.stats.state,
  }) as { state: Record<'requestsFinished' | 'requestsFailed' | 'requestsRetries', number> };
  stop = () => {
    this.running = false;
  };
  teardown = async () => this.stop();
  autoscaledPool = withGaps('AutoscaledPool', {
    abort: this.teardown,
    pause: asyncNothing,
    resume: nothing,
    desiredConcurrency: 1,
    currentConcurrency: 1,
  });
  pushData = pushData;
  getDataset = openDataset;
  getData = async () => (await openDataset()).getData();
  useState = (fallback?: Options) => useState(undefined, fallback);
  setStatusMessage = async (message: unknown) =>
    void Object.assign(trace, { statusMessage: String(message), crawl: undefined });
  readonly #options: Options;

  constructor(options: Options = {}) {
    for (const name of NUMBERS) if (options[name] !== undefined) expectType(options[name], 'number', name);
    if (Number(options.maxConcurrency) < 1)
      throw argumentError('Expected number `maxConcurrency` to be greater than or equal to 1');
    this.#options = options;
    this.requestQueue = (options.requestQueue ?? options.requestManager) as RequestQueue;
    this.requestList = options.requestList as RequestQueue;
    this.proxyConfiguration = options.proxyConfiguration as ProxyConfiguration;
  }

  protected option(...names: string[]): unknown {
    return names.map((name) => this.#options[name]).find((value) => value !== undefined);
  }

  protected async runHooks(name: string, context: Context): Promise<void> {
    for (const hook of (this.option(name) ?? []) as Fn[]) await hook(context, {});
  }

  /** Fetches the page and adds it to the context. */
  protected async navigate(_: Context): Promise<void> {}

  async getRequestQueue() {
    this.requestQueue ??= await RequestQueue.open();
    return this.requestQueue;
  }

  addRequests(requests: unknown, options?: Options) {
    // The queue is at hand at once, so that an error's stack still holds the caller.
    this.requestQueue ??= RequestQueue.named();
    return this.requestQueue.addRequests(requests, options);
  }

  async run(requests?: unknown, options?: Options) {
    if (requests) await this.addRequests(requests, options);
    const queues = [this.requestList, await this.getRequestQueue()].filter((queue) => queue !== undefined);
    const { state } = this.stats;
    Object.assign(state, { requestsFinished: 0, requestsFailed: 0 });
    const total = () => state.requestsFinished + state.requestsFailed;
    const limit = Number(this.option('maxRequestsPerCrawl')) || Number.POSITIVE_INFINITY;
    for (this.running = true; this.running && total() < limit;) {
      const batch = queues
        .find((queue) => queue.pending.length > 0)
        ?.pending.splice(0, Math.min(BATCH, limit - total()));
      if (!batch) break;
      await Promise.all(batch.map((request) => this.#handle(request)));
    }
    this.running = false;
    const crawl = { succeeded: state.requestsFinished, failed: state.requestsFailed };
    const statusMessage = `Finished! Total ${total()} requests: ${crawl.succeeded} succeeded, ${crawl.failed} failed.`;
    if (this.hasStatusMessage) Object.assign(trace, { statusMessage, crawl });
    return {
      ...state,
      requestsTotal: total(),
      retryHistogram: [],
      crawlerRuntimeMillis: 1,
      requestAvgFinishedDurationMillis: 1,
    };
  }

  async #contextFor(request: Request): Promise<Context> {
    return {
      id: request.id,
      request,
      crawler: this,
      log,
      session: createSession(),
      proxyInfo: await this.proxyConfiguration?.newProxyInfo(),
      autoscaledPool: this.autoscaledPool,
      pushData,
      useState: this.useState,
      getKeyValueStore: openKeyValueStore,
      addRequests: (requests: unknown, options?: Options) => this.addRequests(requests, options),
      sendRequest: (options?: Options) =>
        sendWithGot({
          url: request.url,
          method: request.method,
          body: request.payload,
          throwHttpErrors: false,
          ...options,
        }),
      enqueueLinks: ({ urls = [], label, userData }: { urls?: string[] } & Options = {}) =>
        this.addRequests(urls.map((url) => ({ url, label, userData }))),
    };
  }

  async #handle(request: Request): Promise<void> {
    const handler = this.option('requestHandler', 'handlePageFunction', 'handleRequestFunction');
    const retries = request.maxRetries ?? Number(this.option('maxRequestRetries') ?? 3);
    for (; ; request.retryCount++) {
      const context = await this.#contextFor(request);
      try {
        await this.navigate(context);
        await (isFunction(handler) ? handler : this.router)(context);
        this.stats.state.requestsFinished++;
        return;
      } catch (error) {
        const { isCritical, isFinal } = optionsIn(error);
        if (isCritical) throw error;
        request.pushErrorMessage(error);
        context.error = error;
        if (isFinal || request.noRetry || request.retryCount >= retries) return this.#fail(context, error);
        await (this.option('errorHandler') as Fn | undefined)?.(context, error);
        logAs('WARN  ')('Reclaiming failed request back to the list or queue.', error);
      }
    }
  }

  async #fail(context: Context, error: unknown): Promise<void> {
    this.stats.state.requestsFailed++;
    logAs('ERROR ')('Request failed and reached maximum retries.', error);
    await (this.option('failedRequestHandler', 'handleFailedRequestFunction') as Fn | undefined)?.(context, error);
  }
}

Object.assign(BasicCrawler.prototype, each('exportData', asyncNothing));
withGaps('BasicCrawler', BasicCrawler.prototype);
