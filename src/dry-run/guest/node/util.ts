import { sleep, timerFunctions } from '../clock.js';
import { callHost, type Fn, globals, nothing, stringify } from '../host.js';
import { format } from '../log.js';
import { isUnknown } from '../unknown.js';

function promisify(work: Fn): Fn {
  if (work === timerFunctions.setTimeout) return sleep;
  if (isUnknown(work)) return work;
  return function (this: unknown, ...args) {
    return new Promise((resolve, reject) => {
      work.call(this, ...args, (error: unknown, value: unknown) => (error ? reject(error) : resolve(value)));
    });
  };
}

export const util = () => ({
  promisify,
  format: (...parts: unknown[]) => callHost('format', parts),
  inspect: Object.assign((value: unknown) => format(value), {
    custom: Symbol.for('nodejs.util.inspect.custom'),
    defaultOptions: {},
  }),
  inherits: (Class: Fn, Base: Fn) => void Object.setPrototypeOf(Class.prototype, Base.prototype),
  isDeepStrictEqual: (a: unknown, b: unknown) => callHost('isDeepEqual', stringify([a, b])),
  deprecate: (work: Fn) => work,
  debuglog: () => nothing,
  TextEncoder: globals.TextEncoder,
  TextDecoder: globals.TextDecoder,
});
