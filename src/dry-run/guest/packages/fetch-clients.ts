import { asyncNothing, each, nothing, type Options } from '../host.js';
import { unknown } from '../unknown.js';
import { FormData, fetch, Headers, Request, Response } from '../web/fetch.js';
import { sendWithGot } from './got.js';

const classes = { fetch, Headers, Request, Response, FormData };

export const nodeFetch = () => Object.assign((address: unknown, init?: unknown) => fetch(address, init), classes);

export class Agent {
  close = asyncNothing;
  destroy = asyncNothing;
}

async function request(address: unknown, options?: Options) {
  const response = await fetch(address, options);
  return {
    statusCode: response.status,
    headers: Object.fromEntries(response.headers),
    body: Object.assign(response, { dump: asyncNothing }),
  };
}

export const undici = () => ({
  ...classes,
  request,
  setGlobalDispatcher: nothing,
  ...each('Agent ProxyAgent EnvHttpProxyAgent', Agent),
});

export const impit = () => ({
  Impit: class {
    fetch = fetch;
  },
  ImpitHttpClient: class {
    sendRequest = sendWithGot;
    stream = unknown('ImpitHttpClient.stream');
  },
  Browser: { Chrome: 'chrome', Firefox: 'firefox' },
});

export const proxyAgent = () =>
  Object.assign(class extends Agent {}, each('HttpsProxyAgent HttpProxyAgent SocksProxyAgent ProxyAgent', Agent));
