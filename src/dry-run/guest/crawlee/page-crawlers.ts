import { document, window } from '../browser/dom.js';
import { browser, Page } from '../browser/page.js';
import { asyncNothing, each, type Fn, isFunction, namedError, nothing, parse } from '../host.js';
import { acceptIn, send } from '../network.js';
import { responseOf } from '../node/http.js';
import { emptyDocument } from '../packages/cheerio.js';
import { withGaps } from '../unknown.js';
import { BasicCrawler, type Context } from './crawler.js';

function refuseBlocked(status: number): void {
  if (status === 429) throw new Error(`Request blocked - received ${status} status code.`);
}

export class HttpCrawler extends BasicCrawler {
  protected override async navigate(context: Context) {
    const { request } = context;
    if (request.skipNavigation) return;
    await (this.option('prepareRequestFunction') as Fn | undefined)?.(context);
    await this.runHooks('preNavigationHooks', context);
    // An address that is no URL is still what the code asked for.
    const answer = await send(request.method, request.url, request.payload, acceptIn(request.headers) || 'text/html');
    if (!URL.canParse(request.url)) throw namedError('RequestError', 'Invalid URL');
    const { status, body, contentType } = answer;
    request.loadedUrl = request.url;
    Object.assign(context, { response: { ...responseOf(answer), url: request.url } });
    await this.runHooks('postNavigationHooks', context);
    if (status >= 500) throw new Error(`${status} - Internal Server Error: ${body}`);
    refuseBlocked(status);
    Object.assign(context, {
      body,
      html: body,
      json: contentType.includes('json') ? parse(body) : undefined,
      contentType: { type: contentType.split(';')[0], encoding: 'utf-8' },
      $: emptyDocument,
      window,
      document,
      parseWithCheerio: async () => emptyDocument,
      waitForSelector: asyncNothing,
    });
  }
}

export const PAGE_HELPERS = {
  ...each(
    'injectJQuery injectFile injectUnderscore blockRequests blockResources infiniteScroll saveSnapshot closeCookieModals hideWebDriver',
    asyncNothing,
  ),
  ...each(
    'waitForSelector addInterceptRequestHandler enqueueLinksByClickingElements handleCloudflareChallenge',
    asyncNothing,
  ),
  parseWithCheerio: async () => emptyDocument,
};

export const pageUtils = () =>
  withGaps('browser utilities', {
    ...PAGE_HELPERS,
    gotoExtended: (page: Page, request: { url: string }) => page.goto(request.url),
  });

export class BrowserCrawler extends BasicCrawler {
  browserPool = withGaps('BrowserPool', each('retireBrowserByPage retireAllBrowsers on', nothing));

  protected override async navigate(context: Context) {
    const { request } = context;
    const page = new Page();
    const browserController = withGaps('BrowserController', { browser, close: asyncNothing });
    Object.assign(context, PAGE_HELPERS, {
      page,
      browserController,
      puppeteerPool: withGaps('PuppeteerPool', { retire: asyncNothing }),
    });
    if (request.skipNavigation) return;
    await this.runHooks('preNavigationHooks', context);
    const goto = this.option('gotoFunction');
    const response = (await (isFunction(goto) ? goto(context) : page.goto(request.url))) as
      | { status(): number }
      | undefined;
    request.loadedUrl = request.url;
    Object.assign(context, { response });
    await this.runHooks('postNavigationHooks', context);
    refuseBlocked(response?.status() ?? 200);
  }
}
