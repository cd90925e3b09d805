import { outOfScope } from '../protocol.js';
import { installClock, uptime } from './clock.js';
import { watchErrorClasses } from './errors.js';
import { callHost, each, type Fn, globals, nothing, parse } from './host.js';
import { console } from './log.js';
import { Buffer } from './node/buffer.js';
import { webCrypto } from './node/crypto.js';
import { process } from './node/process.js';
import { dropped, watchHandlers } from './promises.js';
import { captureStackTrace } from './stacks.js';
import { unknown, withGaps } from './unknown.js';
import { AbortController, AbortSignal } from './web/abort.js';
import { structuredClone } from './web/clone.js';
import { encodings } from './web/encoding.js';
import { FormData, fetch, Headers, Request, Response } from './web/fetch.js';
import { installIntl } from './web/intl.js';
import { URL, URLSearchParams } from './web/url.js';

/** Those that a newer Node has than the one that runs firstcall. */
const NEWER_GLOBALS = ['WebSocket', 'navigator', 'URLPattern', 'CloseEvent', 'DisposableStack', 'AsyncDisposableStack'];

async function fromAsync(items: AsyncIterable<unknown>, map: Fn = (item) => item) {
  const all: unknown[] = [];
  for await (const item of items) all.push(await map(item, all.length));
  return all;
}

export function installGlobals(): void {
  watchErrorClasses();
  watchHandlers();
  installClock();
  installIntl();
  Object.assign(Error, { captureStackTrace, stackTraceLimit: 10 });
  Object.assign(JSON, { parse });
  // Code may give every ES module a `require` by making it a global.
  for (const name of ['require', 'module', 'exports']) {
    Object.defineProperty(globals, name, {
      configurable: true,
      get: () => globals[outOfScope(name)],
      set: (value) => Reflect.set(globals, outOfScope(name), value),
    });
  }
  Object.assign(Array, { fromAsync });
  Object.assign(globals, encodings, {
    global: globals,
    console,
    process,
    Buffer,
    crypto: webCrypto,
    performance: withGaps('performance', { now: uptime, timeOrigin: 0, ...each('mark measure', nothing) }),
    queueMicrotask: (callback: () => void) => dropped(Promise.resolve().then(callback)),
    structuredClone,
    ...{ URL, URLSearchParams, AbortController, AbortSignal, fetch, Headers, Request, Response, FormData },
  });
  const fillGaps = (name: string, owner: object, keys: string[]) => {
    for (const key of keys.filter((key) => !(key in owner))) {
      Object.defineProperty(owner, key, { value: unknown(`${name}${key}`), writable: true, configurable: true });
    }
  };
  const { names, members } = callHost('globalsOfNode');
  fillGaps('', globals, [...names, ...NEWER_GLOBALS]);
  for (const { name, statics, methods } of members) {
    fillGaps(`${name}.`, globals[name] as Fn, statics);
    fillGaps(`${name}.prototype.`, (globals[name] as Fn).prototype, methods);
  }
}
