import { asyncNothing, isObject, nothing, type Options, optionsIn } from '../host.js';
import { send } from '../network.js';
import { isUnknown, withGaps } from '../unknown.js';
import { argumentError, expectType } from './arguments.js';
import { opener } from './storages.js';

export class Request {
  declare url: string;
  declare payload?: string;
  declare skipNavigation?: boolean;
  declare maxRetries?: number;
  declare loadedUrl?: string;
  id?: string;
  method: string;
  uniqueKey: string;
  userData: Options;
  headers = {};
  noRetry = false;
  retryCount = 0;
  errorMessages: string[] = [];

  constructor(given: unknown) {
    expectType(given, 'object', 'RequestOptions');
    const { url, label, userData, method = 'GET', uniqueKey, useExtendedUniqueKey, ...rest } = given as Options;
    expectType(url, 'string', 'RequestOptions.url');
    Object.assign(this, Object.fromEntries(Object.entries(rest).filter(([, value]) => value !== undefined)), {
      url: String(url),
    });
    this.method = String(method).toUpperCase();
    if (this.method === 'GET' && this.payload) throw new Error('Request with GET method cannot have a payload.');
    this.userData = { ...optionsIn(userData), ...(label ? { label } : {}) };
    this.uniqueKey = String(
      uniqueKey || `${this.url.replace(/\/?(#.*)?$/, '')}${useExtendedUniqueKey ? this.payload : ''}`,
    );
  }

  get label() {
    return this.userData.label;
  }

  set label(label) {
    this.userData.label = label;
  }

  pushErrorMessage(error: unknown) {
    this.errorMessages.push(String(optionsIn(error).message ?? error));
  }
}

export class RequestQueue {
  pending: Request[] = [];
  #seen = new Set<string>();
  #handled = 0;

  static named = opener(() => new RequestQueue());
  static open = async (name?: unknown) => RequestQueue.named(name);

  #add(given: unknown, options?: Options) {
    expectType(given, 'object', 'requestLike');
    const { requestsFromUrl } = given as Options;
    if (requestsFromUrl) return send('GET', requestsFromUrl).then(nothing);
    const request = given instanceof Request ? given : new Request(given);
    const wasAlreadyPresent = this.#seen.has(request.uniqueKey);
    if (!wasAlreadyPresent) {
      request.id = `request${this.#seen.add(request.uniqueKey).size}`;
      this.pending[options?.forefront ? 'unshift' : 'push'](request);
    }
    return {
      wasAlreadyPresent,
      wasAlreadyHandled: false,
      requestId: request.id,
      uniqueKey: request.uniqueKey,
      request,
    };
  }

  async addRequests(given: unknown, options?: Options) {
    expectType(given, 'object', 'requests');
    if (!isUnknown(given) && !(Symbol.iterator in (given as object)) && !(Symbol.asyncIterator in (given as object))) {
      throw argumentError('Expected an iterable or async iterable, got object');
    }
    const items: unknown[] = [];
    if (Symbol.asyncIterator in (given as object)) for await (const item of given as unknown[]) items.push(item);
    else items.push(...(given as unknown[]));
    const added = await Promise.all(items.map((item) => this.#add(isObject(item) ? item : { url: item }, options)));
    return {
      processedRequests: added,
      unprocessedRequests: [],
      addedRequests: added,
      waitForAllRequestsToBeAdded: Promise.resolve([]),
    };
  }

  addRequest = async (given: unknown, options?: Options) => this.#add(given, options);
  addRequestsBatched = this.addRequests;
  fetchNextRequest = async () => this.pending.shift() ?? null;
  markRequestHandled = async () => void this.#handled++;
  reclaimRequest = async (request: Request) => void this.pending.push(request);
  isEmpty = async () => this.pending.length === 0;
  isFinished = this.isEmpty;
  handledCount = async () => this.#handled;
  getTotalCount = () => this.#seen.size;
  getPendingCount = () => this.pending.length;
  getInfo = async () => ({
    totalRequestCount: this.#seen.size,
    handledRequestCount: this.#handled,
    pendingRequestCount: this.pending.length,
  });
  drop = asyncNothing;
}
withGaps('RequestQueue', RequestQueue.prototype);

export class RequestList extends RequestQueue {
  #options: Options;

  constructor(options: Options = {}) {
    super();
    if (!options.sourcesFunction) expectType(options.sources, 'array', 'sources');
    this.#options = options;
  }

  get requests() {
    return this.pending;
  }

  async initialize() {
    const { sources = [], sourcesFunction } = this.#options as {
      sources?: unknown[];
      sourcesFunction?: () => unknown[];
    };
    await this.addRequests([...sources, ...((await sourcesFunction?.()) ?? [])]);
    return this;
  }

  async *[Symbol.asyncIterator]() {
    yield* this.pending.splice(0);
  }

  length = this.getTotalCount;
  persistState = asyncNothing;
}

export const openRequestList = async (name: unknown, sources?: unknown, options?: Options) =>
  new RequestList(isObject(name) ? name : { ...options, sources }).initialize();
Object.assign(RequestList, { open: openRequestList });
