import { browser } from '../browser/page.js';
import { sleep } from '../clock.js';
import { BasicCrawler } from '../crawlee/crawler.js';
import { BrowserCrawler, HttpCrawler, pageUtils } from '../crawlee/page-crawlers.js';
import { openSessionPool, ProxyConfiguration } from '../crawlee/proxy.js';
import { Request, RequestList, RequestQueue } from '../crawlee/requests.js';
import { createRouter } from '../crawlee/router.js';
import { storageClasses, useState } from '../crawlee/storages.js';
import { asyncNothing, each, type Options } from '../host.js';
import { send } from '../network.js';
import { withGaps } from '../unknown.js';
import { log, logExports } from './apify-log.js';
import { gotScraping } from './got.js';

export class Configuration {
  #values: Options;

  constructor(values: Options = {}) {
    this.#values = values;
  }

  static getGlobalConfig = () => configuration;
  get = (name: string, fallback?: unknown) => this.#values[name] ?? fallback;
  set = (name: string, value: unknown) => {
    this.#values[name] = value;
  };
}
withGaps('Configuration', Configuration.prototype);

export const configuration: Configuration = new Configuration({
  isAtHome: true,
  memoryMbytes: 4096,
  inputKey: 'INPUT',
});

const errorWith = (flags: object) =>
  class extends Error {
    constructor(message?: string) {
      super(message);
      Object.assign(this, flags);
    }
  };

export const downloadListOfUrls = ({ url }: Options) => send('GET', url).then(() => []);

async function loadSitemap(urls: unknown) {
  await Promise.allSettled([urls].flat().map((url) => send('GET', url)));
  return { urls: [] };
}

export const crawleeUtilities = {
  log,
  sleep,
  downloadListOfUrls,
  createRequestDebugInfo: ({ id, url, method, retryCount, errorMessages }: Request) => ({
    requestId: id,
    url,
    method,
    retryCount,
    errorMessages,
  }),
};

export const crawlee = () => ({
  ...storageClasses(),
  ...logExports,
  ...crawleeUtilities,
  ...{ BasicCrawler, Request, RequestList, RequestQueue, ProxyConfiguration, Configuration, useState },
  ...each('HttpCrawler CheerioCrawler JSDOMCrawler LinkeDOMCrawler', HttpCrawler),
  ...each('PlaywrightCrawler PuppeteerCrawler AdaptivePlaywrightCrawler', BrowserCrawler),
  ...Object.fromEntries(
    ['Basic', 'Http', 'Cheerio', 'JSDOM', 'LinkeDOM', 'Playwright', 'AdaptivePlaywright', 'Puppeteer'].map((kind) => [
      `create${kind}Router`,
      createRouter,
    ]),
  ),
  ...each('launchPlaywright launchPuppeteer', async () => browser),
  ...each('playwrightUtils puppeteerUtils', pageUtils()),
  utils: withGaps('crawlee.utils', { ...crawleeUtilities, ...each('playwright puppeteer', pageUtils()) }),
  Router: { create: createRouter },
  RequestQueueV1: RequestQueue,
  RequestQueueV2: RequestQueue,
  SessionPool: { open: openSessionPool },
  Sitemap: withGaps('Sitemap', { load: loadSitemap, tryCommonNames: loadSitemap }),
  async *discoverValidSitemaps(urls: string[]) {
    yield* (await loadSitemap(urls.map((url) => new URL('/sitemap.xml', url)))).urls;
  },
  NonRetryableError: errorWith({ isFinal: true }),
  CriticalError: errorWith({ isCritical: true }),
  ...each('RetryRequestError SessionError', errorWith({})),
  EnqueueStrategy: { All: 'all', SameHostname: 'same-hostname', SameDomain: 'same-domain', SameOrigin: 'same-origin' },
  BrowserName: { chrome: 'chrome', firefox: 'firefox', safari: 'safari', edge: 'edge' },
  DeviceCategory: { mobile: 'mobile', desktop: 'desktop' },
  OperatingSystemsName: { linux: 'linux', macos: 'macos', windows: 'windows', android: 'android', ios: 'ios' },
  purgeDefaultStorages: asyncNothing,
  gotScraping: gotScraping().gotScraping,
});
