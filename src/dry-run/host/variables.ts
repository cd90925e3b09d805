import { isObject } from '../../json/values.js';
import { namingOf } from '../../secrets/names.js';

export type Variables = Record<string, string>;

/** The platform and Node decide these, so one that is unset here is unset there. */
const RESERVED = /^(APIFY_(?!.*(TOKEN|KEY)$)|ACTOR_|CRAWLEE_|NODE_|npm_|(DEBUG|CI|TZ|VITEST|JEST_WORKER_ID)$)/;
const HOUR = 60 * 60 * 1000;
export const EMPTY_JSON = '{}';
const MARK = 'firstcall-stand-in';

/** What every run on the platform is given. Older SDKs read the same under the prefix APIFY_. */
export function platformVariables(now: number, fullName: string): Variables {
  const ofRun = {
    DEFAULT_DATASET_ID: 'default',
    DEFAULT_KEY_VALUE_STORE_ID: 'default',
    DEFAULT_REQUEST_QUEUE_ID: 'default',
    INPUT_KEY: 'INPUT',
    MEMORY_MBYTES: '4096',
    STARTED_AT: new Date(now).toISOString(),
    TIMEOUT_AT: new Date(now + HOUR).toISOString(),
  };
  const ofActor = { ID: 'actor', RUN_ID: 'run', BUILD_ID: 'build', BUILD_NUMBER: '0.0.1' };
  return Object.fromEntries([
    ...Object.entries(ofRun).flatMap(([name, value]) => ['ACTOR_', 'APIFY_'].map((prefix) => [prefix + name, value])),
    ...Object.entries(ofActor).flatMap(([name, value]) =>
      ['ACTOR_', 'APIFY_ACTOR_'].map((prefix) => [prefix + name, value]),
    ),
    ...['ACTOR_WEB_SERVER_PORT', 'ACTOR_STANDBY_PORT', 'APIFY_CONTAINER_PORT'].map((name) => [name, '4321']),
    ...['ACTOR_WEB_SERVER_URL', 'ACTOR_STANDBY_URL', 'APIFY_CONTAINER_URL'].map((name) => [
      name,
      'https://run.apify.actor',
    ]),
    ...Object.entries({
      ACTOR_FULL_NAME: fullName,
      APIFY_IS_AT_HOME: '1',
      APIFY_META_ORIGIN: 'API',
      APIFY_HEADLESS: '1',
      APIFY_USER_ID: 'user',
      APIFY_TOKEN: MARK,
      APIFY_PROXY_PASSWORD: MARK,
      APIFY_PROXY_HOSTNAME: 'proxy.apify.com',
      APIFY_PROXY_PORT: '8000',
      APIFY_API_BASE_URL: 'https://api.apify.com/',
      APIFY_API_PUBLIC_BASE_URL: 'https://api.apify.com',
      NODE_ENV: 'production',
      HOME: '/home/myuser',
      PATH: '/usr/local/bin:/usr/bin:/bin',
    }),
  ]);
}

/** The value has the form that the name suggests, or that an error has asked for. */
function standInValue(name: string, error = ''): string {
  if (/(URL|URI|ENDPOINT|WEBHOOK)S?$/i.test(name) || error.includes('Invalid URL')) return `https://${MARK}.invalid`;
  if (/(PORT|COUNT|LIMIT|SIZE|TIMEOUT|_MS|SECONDS|SECS)$|^MAX_/i.test(name)) return '1000';
  return /JSON$/i.test(name) || error.includes('is not valid JSON') ? EMPTY_JSON : `${MARK}-0123456789abcdef0123456789`;
}

export const standInsFor = (names: readonly string[], error?: string): Variables =>
  Object.fromEntries(names.map((name) => [name, standInValue(name, error)]));

export const holdsStandIn = (text: string): boolean => text.includes(MARK);

/** Whether the author may have set it in Apify Console. */
export const mayBeSet = (name: string): boolean => !RESERVED.test(name);

export const isCredential = (name: string): boolean => namingOf(name) !== undefined;

/** Those of actor.json. One that stands for a secret that only Apify has gets a stand-in. */
export function declaredIn(declared: unknown): Variables {
  const entries = Object.entries(isObject(declared) ? declared : {}).map(
    ([name, value]) => [name, String(value)] as const,
  );
  return Object.fromEntries(
    entries.map(([name, value]) => [
      name,
      value.startsWith('@') || (value && isCredential(name)) ? standInValue(name) : value,
    ]),
  );
}
