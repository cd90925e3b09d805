import { apiRequests, browser } from '../browser/page.js';
import { each, nothing } from '../host.js';
import { withGaps } from '../unknown.js';

export const puppeteer = () => ({
  ...each('launch launchPersistentContext connect connectOverCDP', async () => browser),
  use: nothing,
  executablePath: () => '/usr/bin/chrome',
});

export const playwright = () => ({
  ...each('chromium firefox webkit', withGaps('BrowserType', puppeteer())),
  devices: new Proxy({}, { get: () => ({}) }),
  errors: { TimeoutError: class extends Error {} },
  request: { newContext: async () => apiRequests },
});

export const camoufox = () => ({ launchOptions: async () => ({}), Camoufox: async () => browser });
