import { sleep, timerFunctions } from './clock.js';
import { each, globals } from './host.js';
import { assert } from './node/assert.js';
import { Buffer } from './node/buffer.js';
import { childProcess } from './node/child-process.js';
import { crypto } from './node/crypto.js';
import { events } from './node/events.js';
import { fs, fsPromises } from './node/fs.js';
import { http } from './node/http.js';
import { os } from './node/os.js';
import { path } from './node/path.js';
import { process } from './node/process.js';
import { querystring, url } from './node/url.js';
import { util } from './node/util.js';
import { vm } from './node/vm.js';
import { apify } from './packages/apify.js';
import { apifyClient } from './packages/apify-client.js';
import { requestAsBrowser } from './packages/apify-legacy.js';
import { apifyLog } from './packages/apify-log.js';
import { axios } from './packages/axios.js';
import { camoufox, playwright, puppeteer } from './packages/browsers.js';
import { cheerio } from './packages/cheerio.js';
import { crawlee } from './packages/crawlee.js';
import { impit, nodeFetch, proxyAgent, undici } from './packages/fetch-clients.js';
import { got, gotScraping } from './packages/got.js';
import { request } from './packages/request.js';
import * as small from './packages/small.js';
import { FormData } from './web/fetch.js';

const CRAWLEE = 'core basic http cheerio jsdom linkedom browser browser-pool playwright puppeteer utils'.replace(
  /\S+/g,
  '@crawlee/$&',
);

/** Every stand-in, by the name that code imports. Each is made when it is first imported. */
export const STAND_INS: Record<string, () => object> = {
  ...each('assert assert/strict', assert),
  buffer: () => ({ Buffer }),
  child_process: childProcess,
  crypto,
  events,
  fs,
  'fs/promises': fsPromises,
  http: http('http'),
  https: http('https'),
  os,
  ...each('path path/posix', () => ({ ...path, posix: path })),
  perf_hooks: () => ({ performance: globals.performance }),
  process: () => process,
  querystring,
  timers: () => ({ ...timerFunctions }),
  'timers/promises': () => ({ setTimeout: sleep, setImmediate: (value: unknown) => sleep(0, value) }),
  url,
  util,
  vm,

  apify,
  'apify-client': apifyClient,
  '@apify/log': apifyLog,
  '@apify/http-request': () => (options: Record<string, unknown>) => requestAsBrowser(options),
  ...each(`crawlee ${CRAWLEE}`, crawlee),
  ...each('playwright playwright-core playwright-extra playwright-chromium patchright', playwright),
  ...each('puppeteer puppeteer-core puppeteer-extra', puppeteer),
  'camoufox-js': camoufox,
  cheerio,

  axios,
  got,
  'got-scraping': gotScraping,
  ...each('node-fetch cross-fetch isomorphic-fetch', nodeFetch),
  undici,
  ...each('impit @crawlee/impit-client', impit),
  ...each('request request-promise request-promise-native', request),
  ...each('https-proxy-agent http-proxy-agent socks-proxy-agent proxy-agent hpagent', proxyAgent),
  'form-data': () => class extends FormData {},

  bluebird: small.bluebird,
  bottleneck: small.bottleneck,
  ...each('chalk picocolors kleur ansi-colors', small.colours),
  debug: small.debug,
  ...each('dotenv dotenv/config', small.dotenv),
  nanoid: small.nanoid,
  'p-limit': small.pLimit,
  'p-map': small.pMap,
  'p-retry': small.pRetry,
  pino: small.pino,
  uuid: small.uuid,
  winston: small.winston,
};
