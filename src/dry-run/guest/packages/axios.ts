import { type Fn, isObject, nothing, type Options, optionsIn, parse } from '../host.js';
import { acceptIn, joinUrl, STATUS_TEXTS, send, withQuery } from '../network.js';
import { Buffer } from '../node/buffer.js';
import { withGaps } from '../unknown.js';

class AxiosError extends Error {
  override name = 'AxiosError';
  isAxiosError = true;
}

async function dispatch(config: Options) {
  const { method = 'get', responseType, validateStatus = (status: number) => status < 300 } = config;
  const url = withQuery(joinUrl(config.baseURL, config.url), config.params);
  const { status, body, contentType } = await send(method, url, config.data, acceptIn(config.headers)).catch(
    ({ message, code }) => {
      throw Object.assign(new AxiosError(message), { code, config, request: {} });
    },
  );
  const isJson = contentType.includes('json') && responseType !== 'text';
  const data = responseType === 'arraybuffer' ? Buffer.from(body) : isJson ? parse(body) : body;
  const response = {
    data,
    status,
    statusText: STATUS_TEXTS[status],
    headers: { 'content-type': contentType },
    config,
    request: { res: { responseUrl: url } },
  };
  if (!validateStatus || (validateStatus as Fn)(status)) return response;
  const code = status < 500 ? 'ERR_BAD_REQUEST' : 'ERR_BAD_RESPONSE';
  throw Object.assign(new AxiosError(`Request failed with status code ${status}`), { code, status, config, response });
}

function interceptors() {
  const handlers: [Fn?, Fn?][] = [];
  return { handlers, use: (onValue?: Fn, onError?: Fn) => handlers.push([onValue, onError]), eject: nothing };
}

function createAxios(given: Options = {}): Options {
  const defaults: Options = { ...given, headers: { common: {}, get: {}, post: {}, ...optionsIn(given.headers) } };
  const chains = { request: interceptors(), response: interceptors() };

  function request(first: unknown, second?: unknown): Promise<unknown> {
    const own = isObject(first) && !(first instanceof URL) ? first : { ...optionsIn(second), url: first };
    const merged = (key: string) =>
      own[key] instanceof URLSearchParams ? own[key] : { ...optionsIn(defaults[key]), ...optionsIn(own[key]) };
    const config = { ...defaults, ...own, headers: merged('headers'), params: merged('params') };
    const through = (start: Promise<unknown>, steps: [Fn?, Fn?][]) =>
      steps.reduce((last, step) => last.then(...step), start);
    const before = chains.request.handlers.toReversed();
    const sent = before.length > 0 ? through(Promise.resolve(config), before).then(dispatch as Fn) : dispatch(config);
    return through(sent, chains.response.handlers);
  }

  const plain = ['get', 'delete', 'head', 'options'].map((method) => [
    method,
    (url: unknown, config?: Options) => request({ ...config, url, method }),
  ]);
  const withData = ['post', 'put', 'patch'].map((method) => [
    method,
    (url: unknown, data: unknown, config?: Options) => request({ ...config, url, method, data }),
  ]);
  const create = (more?: Options) => withGaps('axios', createAxios({ ...defaults, ...more }));
  return Object.assign(request, Object.fromEntries([...plain, ...withData]), {
    request,
    create,
    defaults,
    interceptors: chains,
  });
}

export const axios = () =>
  Object.assign(createAxios(), {
    AxiosError,
    isAxiosError: (error: unknown) => error instanceof AxiosError,
    isCancel: () => false,
    all: (promises: unknown[]) => Promise.all(promises),
  });
