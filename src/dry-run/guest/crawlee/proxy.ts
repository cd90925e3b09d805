import { asyncNothing, each, nothing, type Options } from '../host.js';
import { withGaps } from '../unknown.js';

const PROXY = { hostname: 'proxy.apify.com', port: 8000, username: 'auto', password: 'stand-in' };
export const PROXY_URL = `http://${PROXY.username}:${PROXY.password}@${PROXY.hostname}:${PROXY.port}`;

export class ProxyConfiguration {
  groups: unknown;
  countryCode: unknown;
  usesApifyProxy: boolean;
  isManInTheMiddle = false;
  /** SDK 3 made these asynchronous. */
  newUrl: () => unknown;
  newProxyInfo: () => unknown;

  constructor(options: Options = {}, isAsync = true) {
    const url = (options.proxyUrls as string[] | undefined)?.[0] ?? PROXY_URL;
    const give = (value: unknown) => () => (isAsync ? Promise.resolve(value) : value);
    this.groups = options.groups ?? options.apifyProxyGroups ?? [];
    this.countryCode = options.countryCode ?? options.apifyProxyCountry;
    this.usesApifyProxy = url === PROXY_URL;
    this.newUrl = give(url);
    this.newProxyInfo = give({ ...PROXY, url, groups: this.groups });
  }

  initialize = async () => true;
}

const session = withGaps('Session', {
  id: 'session_1',
  ...each('markGood markBad retire setCookie setCookies setCookiesFromResponse setPuppeteerCookies', nothing),
  ...each('getCookies getPuppeteerCookies', () => []),
  ...each('isBlocked isExpired retireOnBlockedStatusCodes', () => false),
  getCookieString: () => '',
  isUsable: () => true,
});

export const createSession = (): Options => Object.assign(Object.create(session), { userData: {} });

export const openSessionPool = async () =>
  withGaps('SessionPool', {
    getSession: async () => createSession(),
    on: nothing,
    ...each('teardown persistState addSession', asyncNothing),
  });
