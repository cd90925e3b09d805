import { isObject, namedError, type Options, optionsIn, parse } from '../host.js';
import { acceptIn, joinUrl, STATUS_TEXTS, send, withQuery } from '../network.js';
import { Buffer } from '../node/buffer.js';
import { responseOf } from '../node/http.js';
import { withGaps } from '../unknown.js';

class RequestError extends Error {
  override name = 'RequestError';
}
class HTTPError extends RequestError {
  override name = 'HTTPError';
}

export async function sendWithGot(options: Options) {
  const { method = 'GET', responseType, json, form, searchParams, throwHttpErrors = true } = options;
  if (!options.url && !options.prefixUrl) throw namedError('RequestError', 'Missing `url` property');
  const url = withQuery(joinUrl(options.prefixUrl, options.url), searchParams);
  const accept = responseType === 'json' ? '' : acceptIn(options.headers) || String(options.accept ?? '');
  const answer = await send(method, url, options.body ?? json ?? form, accept).catch(({ message, code }) => {
    throw Object.assign(new RequestError(message), { code });
  });
  const { status, body: text } = answer;
  const body = responseType === 'json' ? parse(text) : responseType === 'buffer' ? Buffer.from(text) : text;
  const response = {
    ...responseOf(answer),
    ok: status === 200,
    url,
    requestUrl: url,
    redirectUrls: [],
    body,
    rawBody: Buffer.from(text),
    timings: { phases: {} },
  };
  if (status === 200 || !throwHttpErrors) return response;
  const message = `Response code ${status} (${STATUS_TEXTS[status]})`;
  throw Object.assign(new HTTPError(message), { response, code: 'ERR_NON_2XX_3XX_RESPONSE' });
}

function createGot(defaults: Options): Options {
  const requestWith = (fixed: Options) => (first: unknown, second?: unknown) => {
    const given = isObject(first) && !(first instanceof URL) ? first : { url: first };
    const options = { ...defaults, ...given, ...optionsIn(second), ...fixed };
    const response = sendWithGot(options);
    const text = () => response.then(({ rawBody }) => String(rawBody));
    const json = () => text().then((body) => (body.startsWith('<') ? {} : parse(body)));
    return Object.assign(options.resolveBodyOnly ? response.then(({ body }) => body) : response, {
      text,
      json,
      buffer: () => text().then((body) => Buffer.from(body)),
    });
  };
  const methods = ['get', 'post', 'put', 'patch', 'head', 'delete'].map((method) => [method, requestWith({ method })]);
  const extend = (more: Options) => withGaps('got', createGot({ ...defaults, ...more }));
  return Object.assign(requestWith({}), Object.fromEntries(methods), { extend, RequestError, HTTPError });
}

export const got = () => Object.assign(createGot({}), { got: withGaps('got', createGot({})) });

export const gotScraping = () => ({
  ...got(),
  gotScraping: withGaps('gotScraping', createGot({ accept: 'text/html', throwHttpErrors: false })),
});
