// On these pages every wait and action succeeds, so that the code goes on to type its input, and every query is empty.
import { sleep } from '../clock.js';
import { asyncNothing, each, type Options, parse } from '../host.js';
import { record, STATUS_TEXTS, send, withQuery } from '../network.js';
import { Buffer } from '../node/buffer.js';
import { withGaps } from '../unknown.js';
import { evaluateIn } from './dom.js';

const ACTIONS =
  'click dblclick tap hover focus blur press check uncheck clear dispatchEvent scrollIntoViewIfNeeded setInputFiles dispose';
const SETTINGS =
  'close route unroute addInitScript addCookies clearCookies setCookie deleteCookie setExtraHTTPHeaders authenticate ' +
  'setDefaultTimeout setDefaultNavigationTimeout setViewport setViewportSize setUserAgent setRequestInterception ' +
  'setJavaScriptEnabled setCacheEnabled setBypassCSP setGeolocation grantPermissions evaluateOnNewDocument emulate ' +
  'exposeFunction exposeBinding addScriptTag addStyleTag emulateMedia emulateMediaType emulateTimezone bringToFront';
const WAITS = 'waitForLoadState waitForNavigation waitForURL waitForFunction waitForNetworkIdle reload goBack';
const LOCATORS =
  'locator getByRole getByText getByLabel getByPlaceholder getByTestId getByTitle getByAltText frameLocator';

/** The page that was visited last, which is where text is typed. */
let currentUrl = 'about:blank';

const none = async () => [];
const typed = async (text: unknown) => record('TYPE', currentUrl, text);
const evaluate = (script: unknown, ...args: unknown[]) => evaluateIn(currentUrl, script, args);

const silentEmitter = each('on once off removeListener removeAllListeners', function (this: unknown) {
  return this;
});

class Response {
  constructor(
    readonly address: string,
    readonly answer: { status: number; contentType: string; body: string },
  ) {}

  status = () => this.answer.status;
  statusText = () => STATUS_TEXTS[this.answer.status];
  ok = () => this.answer.status === 200;
  url = () => this.address;
  headers = () => ({ 'content-type': this.answer.contentType });
  text = async () => this.answer.body;
  json = async () => parse(this.answer.body);
  body = async () => Buffer.from(this.answer.body);
  buffer = this.body;
}
withGaps('Response', Response.prototype);

const requestWith =
  (usual: string) =>
  async (url: string, { method = usual, params, data, form }: Options = {}) =>
    new Response(url, await send(method, withQuery(url, params), data ?? form));

export const apiRequests = {
  ...each('get fetch', requestWith('GET')),
  post: requestWith('POST'),
  put: requestWith('PUT'),
  dispose: asyncNothing,
};

const queries = {
  ...each(ACTIONS, asyncNothing),
  ...each(LOCATORS, () => element),
  ...each('waitForSelector waitForXPath', async () => element),
  ...each('$ getAttribute boundingBox', async () => null),
  ...each('$$ $x all allTextContents allInnerTexts elementHandles', none),
  ...each('textContent innerText innerHTML inputValue title', async () => ''),
  ...each('isVisible isChecked isDisabled', async () => false),
  ...each('screenshot pdf', async () => Buffer.alloc(0)),
  $$eval: (_: string, script: unknown, ...args: unknown[]) => evaluate(script, [], ...args),
  async $eval(selector: string) {
    throw new Error(`Failed to find element matching selector "${selector}"`);
  },
};

const element: Options = withGaps('Locator', {
  ...queries,
  ...each('first last nth filter or and', () => element),
  ...each('fill type pressSequentially selectOption select', typed),
  waitFor: asyncNothing,
  count: async () => 0,
  evaluateAll: (script: unknown, ...args: unknown[]) => evaluate(script, [], ...args),
});

export class Page {
  #visit?: Response;

  async goto(address: unknown) {
    if (typeof address !== 'string') throw new Error(`page.goto: url: expected string, got ${typeof address}`);
    if (/^(about|data):/.test(address)) return null;
    const answer = await send('GET', address, undefined, 'text/html');
    if (!URL.canParse(address)) throw new Error('page.goto: Cannot navigate to invalid URL');
    currentUrl = address;
    this.#visit = new Response(address, answer);
    return this.#visit;
  }

  url() {
    return this.#visit?.address ?? 'about:blank';
  }

  async content() {
    return this.#visit?.answer.body ?? '';
  }

  mainFrame() {
    return this;
  }
}

withGaps(
  'Page',
  Object.assign(Page.prototype, queries, silentEmitter, {
    ...each(`${SETTINGS} ${WAITS}`, asyncNothing),
    ...each('fill type select selectOption', (_: string, text: unknown) => typed(text)),
    ...each('waitForTimeout waitFor', (delay: unknown) => sleep(delay)),
    ...each('evaluate evaluateHandle', evaluate),
    ...each('context browser browserContext', () => browser),
    ...each('viewport viewportSize', () => ({ width: 1200, height: 800 })),
    setContent: typed,
    cookies: none,
    frames: () => [],
    isClosed: () => false,
    keyboard: { ...each('type insertText', typed), ...each('press down up', asyncNothing) },
    mouse: each('move click down up wheel', asyncNothing),
    request: apiRequests,
  }),
);

/** It is a browser's context too. */
export const browser: Options = withGaps('Browser', {
  ...silentEmitter,
  ...each(`${SETTINGS} disconnect`, asyncNothing),
  ...each('newContext createBrowserContext createIncognitoBrowserContext', async () => browser),
  newPage: async () => new Page(),
  pages: () => [new Page()],
  contexts: () => [browser],
  cookies: none,
  isConnected: () => true,
  version: () => '120.0',
  userAgent: async () => 'Mozilla/5.0',
  request: apiRequests,
});
