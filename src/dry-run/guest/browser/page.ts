import { sleep } from '../clock.js';
import { asyncNothing, each, type Fn, type Options, parse } from '../host.js';
import { record, STATUS_TEXTS, send, withQuery } from '../network.js';
import { Buffer } from '../node/buffer.js';
import { withGaps } from '../unknown.js';
import { evaluateIn } from './dom.js';

const ACTIONS =
  'click dblclick tap hover focus blur press check uncheck clear dispatchEvent scrollIntoViewIfNeeded setInputFiles dispose';
const SETTINGS =
  'close route unroute addInitScript addCookies clearCookies setCookie deleteCookie setExtraHTTPHeaders setDefaultTimeout setDefaultNavigationTimeout ' +
  'setViewport setViewportSize setUserAgent setRequestInterception setJavaScriptEnabled setCacheEnabled setBypassCSP setGeolocation grantPermissions authenticate ' +
  'evaluateOnNewDocument exposeFunction exposeBinding addScriptTag addStyleTag emulate emulateMedia emulateMediaType emulateTimezone bringToFront';
const WAITS = 'waitForLoadState waitForNavigation waitForURL waitForFunction waitForNetworkIdle reload goBack';
const LOCATORS =
  'locator getByRole getByText getByLabel getByPlaceholder getByTestId getByTitle getByAltText frameLocator';

const none = async () => [];
const image = async () => Buffer.alloc(0);

/** Adds the methods of an emitter that never fires. */
function silent<T extends object>(name: string, members: T): T {
  return withGaps(
    name,
    Object.assign(
      members,
      each('on once off removeListener removeAllListeners', () => members),
    ),
  );
}

async function responseTo(method: string, url: string, body?: unknown, accept?: string) {
  const { status, contentType, body: text } = await send(method, url, body, accept);
  return withGaps('Response', {
    status: () => status,
    statusText: () => STATUS_TEXTS[status],
    ok: () => status === 200,
    url: () => url,
    headers: () => ({ 'content-type': contentType }),
    text: async () => text,
    json: async () => parse(text),
    ...each('body buffer', async () => Buffer.from(text)),
  });
}

const apiRequests = () =>
  Object.fromEntries(
    ['get', 'post', 'put', 'fetch'].map((name) => [
      name,
      (url: string, { method = name === 'fetch' ? 'GET' : name, params, data, form }: Options = {}) =>
        responseTo(String(method), withQuery(url, params), data ?? form),
    ]),
  );

/** On this page every wait and action succeeds, so that the code goes on to type its input, and every query is empty. */
export function createPage() {
  let url = 'about:blank';
  let content = '';
  const typed = async (text: unknown) => record('TYPE', url, text);
  const evaluate = (script: unknown, ...args: unknown[]) => evaluateIn(url, script, args);

  const queries = () => ({
    ...each(ACTIONS, asyncNothing),
    ...each(LOCATORS, element),
    ...each('waitForSelector waitForXPath', async () => element()),
    ...each('$ getAttribute boundingBox', async () => null),
    ...each('$$ $x all allTextContents allInnerTexts elementHandles', none),
    ...each('textContent innerText innerHTML inputValue title', async () => ''),
    ...each('isVisible isChecked isDisabled', async () => false),
    ...each('screenshot pdf', image),
    $$eval: (_: string, script: Fn, ...args: unknown[]) => evaluate(script, [], ...args),
    async $eval(selector: string) {
      throw new Error(`Failed to find element matching selector "${selector}"`);
    },
  });

  let shared: Options | undefined;
  function element(): Options {
    shared ??= withGaps('Locator', {
      ...queries(),
      ...each('first last nth filter or and', element),
      ...each('fill type pressSequentially selectOption select', typed),
      waitFor: asyncNothing,
      count: async () => 0,
      evaluateAll: (script: Fn, ...args: unknown[]) => evaluate(script, [], ...args),
    });
    return shared;
  }

  const page = silent('Page', {
    ...queries(),
    ...each(`${SETTINGS} ${WAITS}`, asyncNothing),
    ...each('fill type select selectOption', (_: string, text: unknown) => typed(text)),
    ...each('waitForTimeout waitFor', (delay: unknown) => sleep(delay)),
    ...each('evaluate evaluateHandle', evaluate),
    async goto(address: unknown) {
      if (typeof address !== 'string') throw new Error(`page.goto: url: expected string, got ${typeof address}`);
      const response = await responseTo('GET', address, undefined, 'text/html');
      if (!URL.canParse(address)) throw new Error('page.goto: Cannot navigate to invalid URL');
      [url, content] = [address, await response.text()];
      return response;
    },
    setContent: async (html: unknown) => typed(html),
    url: () => url,
    content: async () => content,
    cookies: none,
    frames: () => [],
    mainFrame: (): unknown => page,
    isClosed: () => false,
    ...each('context browser browserContext', () => createBrowser()),
    ...each('viewport viewportSize', () => ({ width: 1200, height: 800 })),
    keyboard: { ...each('type insertText', typed), ...each('press down up', asyncNothing) },
    mouse: each('move click down up wheel', asyncNothing),
    request: apiRequests(),
  });
  return page;
}

export type Page = ReturnType<typeof createPage>;

/** It is a browser's context too. */
export const createBrowser = (): object =>
  silent('Browser', {
    ...each(`${SETTINGS} disconnect`, asyncNothing),
    ...each('newContext createBrowserContext createIncognitoBrowserContext', async () => createBrowser()),
    newPage: async () => createPage(),
    // Puppeteer gives a promise here, and Playwright a list.
    pages: () => [createPage()],
    contexts: () => [],
    cookies: none,
    isConnected: () => true,
    version: () => '120.0',
    userAgent: async () => 'Mozilla/5.0',
    request: apiRequests(),
  });

const launcher = () => ({
  ...each('launch launchPersistentContext connect connectOverCDP', async () => createBrowser()),
  use: () => {},
  executablePath: () => '/usr/bin/chrome',
});

export const puppeteer = launcher;

export const playwright = () => ({
  ...each('chromium firefox webkit', withGaps('BrowserType', launcher())),
  devices: new Proxy({}, { get: () => ({}) }),
  errors: { TimeoutError: class extends Error {} },
  request: { newContext: async () => ({ ...apiRequests(), dispose: asyncNothing }) },
});

export const camoufox = () => ({ launchOptions: async () => ({}), Camoufox: async () => createBrowser() });
