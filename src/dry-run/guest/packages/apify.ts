import { sleep } from '../clock.js';
import { ProxyConfiguration } from '../crawlee/proxy.js';
import { RequestQueue } from '../crawlee/requests.js';
import {
  getValue,
  openDataset,
  openKeyValueStore,
  pushData,
  setValue,
  storageClasses,
  useState,
} from '../crawlee/storages.js';
import { asyncNothing, each, type Fn, isObject, type Options, optionsIn } from '../host.js';
import { readInput } from '../input.js';
import { logAs } from '../log.js';
import { EventEmitter } from '../node/events.js';
import { crash, prepareExit, setting, trace } from '../trace.js';
import { withGaps } from '../unknown.js';
import { ApifyClient, startRun } from './apify-client.js';
import { legacyMembers } from './apify-legacy.js';
import { log, logExports } from './apify-log.js';
import { Configuration, configuration } from './crawlee.js';

const USER_FUNCTION_THREW = 91;
/** The rest of what the real Actor and its instances have, private members included. */
const OTHER_MEMBERS = `reboot _instance _openStorage _ensureActorInit initialized warnedAboutMissingInitCall isRebooting
  isExiting gracefulShutdownHandlers chargingManager purgedStorageAliases getModifiedActorEnvVars getRemainingTime
  usesPushDataInterception pushDataViaInterceptedClient pushDataWithExplicitCharging inferDefaultsFromInputSchema`.split(
  /\s+/,
);

let isRunning = false;
let isExiting = false;

/** Between `init` and `exit`, the SDK's connection to the platform keeps the process alive. */
export const isActorRunning = (): boolean => isRunning;

const isLegacy = () => (setting.majors.apify ?? 3) < 3;
const events = new EventEmitter();

async function setStatusMessage(message: unknown) {
  logAs('INFO  ')('[Status message]:', message);
  Object.assign(trace, { statusMessage: String(message), crawl: undefined });
}

const exit = (first?: unknown, second?: unknown) => exitFrom(new Error().stack, first, second);

async function exitFrom(stack: string | undefined, first: unknown, second?: unknown) {
  if (isExiting) return;
  isExiting = true;
  const options = {
    ...(typeof first === 'string' ? { statusMessage: first } : optionsIn(first)),
    ...optionsIn(second),
  };
  const leave = prepareExit(Number(options.exitCode ?? 0), stack);
  await Promise.all([sleep(1), ...events.listeners('exit').map((listener) => listener(options))]);
  if (options.statusMessage !== undefined) await setStatusMessage(options.statusMessage);
  isRunning = false;
  if (options.exit !== false) leave();
}

async function main(work: Fn, options?: unknown) {
  const { stack } = new Error();
  isRunning = true;
  await sleep(1);
  try {
    await work();
  } catch (error) {
    logAs('ERROR ')(error);
    if (!isExiting) crash(error, USER_FUNCTION_THREW);
  }
  await exitFrom(stack, options);
}

async function charge({ eventName, count = 1 }: Options) {
  const event = String(eventName);
  const earlier = trace.charges.find((other) => other.event === event);
  if (earlier) earlier.count += Number(count);
  else trace.charges.push({ event, count: Number(count) });
  return { eventChargeLimitReached: false, chargedCount: count, chargeableWithinLimit: {} };
}

const UNLIMITED = Number.POSITIVE_INFINITY;
const chargingManager = withGaps('ChargingManager', {
  charge,
  getPricingInfo: () => ({
    pricingModel: 'PAY_PER_EVENT',
    isPayPerEvent: true,
    maxTotalChargeUsd: UNLIMITED,
    perEventPrices: {},
  }),
  getChargedEventCount: (event: string) => trace.charges.find((other) => other.event === event)?.count ?? 0,
  ...each('getMaxTotalChargeUsd calculateMaxEventChargeCountWithinLimit', () => UNLIMITED),
});

const ENV_NAMES = {
  actorId: 'ACTOR_ID',
  actorRunId: 'ACTOR_RUN_ID',
  actorBuildNumber: 'ACTOR_BUILD_NUMBER',
  userId: 'APIFY_USER_ID',
  token: 'APIFY_TOKEN',
  isAtHome: 'APIFY_IS_AT_HOME',
  metaOrigin: 'APIFY_META_ORIGIN',
  proxyPassword: 'APIFY_PROXY_PASSWORD',
  defaultDatasetId: 'ACTOR_DEFAULT_DATASET_ID',
  defaultKeyValueStoreId: 'ACTOR_DEFAULT_KEY_VALUE_STORE_ID',
  defaultRequestQueueId: 'ACTOR_DEFAULT_REQUEST_QUEUE_ID',
};

const getEnv = () => ({
  ...Object.fromEntries(Object.entries(ENV_NAMES).map(([key, name]) => [key, setting.variables[name]])),
  memoryMbytes: Number(setting.variables.ACTOR_MEMORY_MBYTES),
  startedAt: new Date(setting.now),
  timeoutAt: new Date(String(setting.variables.ACTOR_TIMEOUT_AT)),
});

async function createProxyConfiguration(given?: unknown) {
  const options = optionsIn(given);
  const { useApifyProxy, proxyUrls } = options;
  return useApifyProxy === false && !(proxyUrls as unknown[] | undefined)?.length
    ? undefined
    : new ProxyConfiguration(options, !isLegacy());
}

async function metamorph(id: unknown, input: unknown) {
  await startRun(id, input);
  await exit();
}

const actorMembers = () => ({
  async init() {
    isRunning = true;
    await sleep(1);
  },
  exit,
  fail: (first?: unknown, second?: unknown) =>
    exit(first, { exitCode: 1, ...(isObject(first) && first), ...optionsIn(second) }),
  main,
  ...each('getInput getInputOrThrow', readInput),
  async pushData(data: unknown, eventName?: unknown) {
    await pushData(data);
    return eventName
      ? charge({ eventName, count: [data].flat().length })
      : { eventChargeLimitReached: false, chargedCount: 0, chargeableWithinLimit: {} };
  },
  ...{
    getValue,
    setValue,
    useState,
    openDataset,
    openKeyValueStore,
    setStatusMessage,
    charge,
    getEnv,
    createProxyConfiguration,
    metamorph,
  },
  openRequestQueue: RequestQueue.open,
  ...each('call callTask start', startRun),
  ...each('addWebhook', asyncNothing),
  abort: () => exit(),
  isAtHome: () => true,
  getChargingManager: () => chargingManager,
  on: (event: unknown, listener: Fn) => void events.on(event, listener),
  off: (event: unknown, listener: Fn) => void events.off(event, listener),
  eventManager: events,
  config: configuration,
  apifyClient: new ApifyClient(),
  newClient: ApifyClient,
});

export function apify(): Record<string, unknown> {
  const members = actorMembers();
  const Actor = withGaps(
    'Actor',
    Object.assign(
      function Actor() {
        return Actor;
      },
      members,
      { getDefaultInstance: (): unknown => Actor },
    ),
    setting.isSdkKnown ? OTHER_MEMBERS : undefined,
  );
  const current = {
    ...storageClasses(),
    ...logExports,
    Actor,
    log,
    RequestQueue,
    ProxyConfiguration,
    Configuration,
    ApifyClient,
  };
  return isLegacy() ? { ...current, ...members, ...legacyMembers(), events } : current;
}
