import { isFunction, isObject, type Options } from '../host.js';
import { sendWithGot } from './got.js';

/** The `request` package gives the answer to a callback, and its wrappers give a promise of the body. */
export function request() {
  const withMethod =
    (fixed: Options) =>
    (...args: unknown[]) => {
      const {
        uri,
        url = uri,
        qs,
        json,
        resolveWithFullResponse,
        ...rest
      } = { ...(!isObject(args[0]) && { url: args[0] }), ...args.find(isObject), ...fixed } as Options;
      const done = args.find(isFunction);
      const asGot = {
        url,
        searchParams: qs,
        json: isObject(json) ? json : undefined,
        responseType: json ? 'json' : 'text',
      };
      const response = sendWithGot({ ...rest, ...asGot, throwHttpErrors: !done && rest.simple !== false });
      if (done) return response.then((answer) => done(null, answer, answer.body), done);
      return resolveWithFullResponse ? response : response.then(({ body }) => body);
    };
  const methods = ['get', 'post', 'put', 'patch', 'head', 'delete'].map((method) => [method, withMethod({ method })]);
  return Object.assign(withMethod({}), Object.fromEntries(methods), { defaults: request });
}
