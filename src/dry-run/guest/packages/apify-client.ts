import { argumentError, expectType } from '../crawlee/arguments.js';
import { getValue, OTHER_RUN_ID, openDataset, pushData, setValue } from '../crawlee/storages.js';
import { asyncNothing, type Options, optionsIn } from '../host.js';
import { callService } from '../network.js';
import { setting } from '../trace.js';
import { unknown } from '../unknown.js';

const OTHER_RUN = {
  id: OTHER_RUN_ID,
  status: 'SUCCEEDED',
  defaultDatasetId: OTHER_RUN_ID,
  defaultKeyValueStoreId: OTHER_RUN_ID,
  stats: {},
};

export async function startRun(id: unknown, input?: unknown): Promise<Options> {
  expectType(id, 'string', 'id');
  await callService(`apify:actor/${id}`, input);
  return { ...OTHER_RUN };
}

const service = (...path: string[]) =>
  path.reduce((owner, key) => (owner as Options)[key] as object, unknown('apify-client', false));

/** Adds some methods to a resource whose others are calls of the API. */
function resource(kind: string, id: unknown, methods: Options) {
  expectType(id, 'string', 'id');
  if (id === '') throw argumentError('Expected string `id` to not be empty');
  return new Proxy(methods, {
    get: (_, key) =>
      key === 'then'
        ? undefined
        : (Reflect.get(methods, key) ??
          ((...args: unknown[]) => callService(`apify:${kind}/${id}/${String(key)}`, args))),
  });
}

const runnable = (kind: string) => (id: unknown) =>
  resource(kind, id, { call: (input: unknown) => startRun(id, input), start: (input: unknown) => startRun(id, input) });

function dataset(id: unknown) {
  async function listItems(options: unknown) {
    if (id === 'default') return (await openDataset()).getData(optionsIn(options));
    await callService(`apify:dataset/${id}`, options);
    return { items: [], total: 0, count: 0, offset: 0 };
  }
  return resource('dataset', id, { listItems, pushItems: (rows: unknown) => pushData(rows, id) });
}

function keyValueStore(id: unknown) {
  const own = {
    getRecord: async (key: unknown) => ({ key, value: await getValue(key) }),
    setRecord: ({ key, value }: Options) => setValue(key, value),
  };
  return resource('key-value store', id, id === 'default' ? own : {});
}

/** What an Actor asks about its own run is no work for its caller. */
function run(id: unknown) {
  const own = { ...OTHER_RUN, id, status: 'RUNNING', defaultDatasetId: 'default', defaultKeyValueStoreId: 'default' };
  const get = async () => ({ ...own, options: { memoryMbytes: 4096 }, meta: { origin: 'API' } });
  return resource('run', id, id === setting.variables.ACTOR_RUN_ID ? { get, update: get, charge: asyncNothing } : {});
}

export const ApifyClient = function ApifyClient() {
  const known: Options = {
    actor: runnable('actor'),
    task: runnable('task'),
    dataset,
    keyValueStore,
    run,
    token: 'stand-in',
    baseUrl: 'https://api.apify.com/v2',
  };
  return new Proxy(known, {
    get: (_, key) => (typeof key === 'symbol' || key === 'then' ? undefined : (known[key] ?? service(key))),
  });
} as unknown as new () => object;

export const apifyClient = () => Object.assign(ApifyClient, { ApifyClient, ApifyApiError: class extends Error {} });
