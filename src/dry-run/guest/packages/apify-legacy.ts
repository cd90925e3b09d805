import { browser } from '../browser/page.js';
import { BasicCrawler } from '../crawlee/crawler.js';
import { BrowserCrawler, HttpCrawler, pageUtils } from '../crawlee/page-crawlers.js';
import { openSessionPool, PROXY_URL } from '../crawlee/proxy.js';
import { openRequestList, Request, RequestList } from '../crawlee/requests.js';
import { each, type Options } from '../host.js';
import { unknown, withGaps } from '../unknown.js';
import { crawleeUtilities } from './crawlee.js';
import { sendWithGot } from './got.js';

const silent = (Crawler: typeof BasicCrawler) =>
  class extends Crawler {
    protected override hasStatusMessage = false;
  };

export const requestAsBrowser = ({ json, payload, ...options }: Options) =>
  sendWithGot({
    body: payload,
    ...(json ? { responseType: 'json' } : { headers: { accept: 'text/html' } }),
    throwHttpErrors: false,
    ...options,
  });

/** What SDK 2 and before had, and SDK 3 left to Crawlee. */
export const legacyMembers = (): Record<string, unknown> => ({
  BasicCrawler: silent(BasicCrawler),
  CheerioCrawler: silent(HttpCrawler),
  ...each('PuppeteerCrawler PlaywrightCrawler', silent(BrowserCrawler)),
  ...each('launchPuppeteer launchPlaywright', async () => browser),
  ...{ Request, RequestList, openRequestList, openSessionPool },
  PseudoUrl: class {},
  getApifyProxyUrl: () => PROXY_URL,
  client: unknown('apify-client', false),
  utils: withGaps('Apify.utils', {
    ...crawleeUtilities,
    ...each('puppeteer playwright', pageUtils()),
    requestAsBrowser,
    enqueueLinks: async () => [],
    getRandomUserAgent: () => 'Mozilla/5.0',
  }),
});
