// Packages whose stand-in is a line or two.
import { sleep } from '../clock.js';
import { each, type Fn, isFunction, nothing, type Options } from '../host.js';
import { logAs } from '../log.js';
import { randomBytes, randomUUID } from '../node/crypto.js';

/** A repository's env file is never read. */
export const dotenv = () => ({ config: () => ({ parsed: {} }) });

export const uuid = () => each('v1 v4 v6 v7', randomUUID);

export function nanoid() {
  const id = (size = 21) => randomBytes(size).toString('base64url').slice(0, size);
  return { nanoid: id, customAlphabet: (_: string, size?: number) => () => id(size) };
}

export const pLimit = () => () =>
  Object.assign(async (work: Fn, ...args: unknown[]) => work(...args), {
    map: (items: unknown[], work: Fn) => Promise.all(items.map(work)),
    activeCount: 0,
    pendingCount: 0,
    clearQueue: nothing,
  });

export const pMap = () => (items: Iterable<unknown>, work: Fn) => Promise.all([...items].map(work));

export function pRetry() {
  class AbortError extends Error {}
  async function retry(work: Fn, { retries = 10, onFailedAttempt }: Options = {}) {
    for (let attemptNumber = 1; ; attemptNumber++) {
      try {
        return await work(attemptNumber);
      } catch (error) {
        if (error instanceof AbortError) throw error;
        const retriesLeft = Number(retries) - attemptNumber + 1;
        if (isFunction(onFailedAttempt))
          await onFailedAttempt(Object.assign(Object.create(Object(error)), { error, attemptNumber, retriesLeft }));
        if (retriesLeft <= 0) throw error;
        await sleep(1000);
      }
    }
  }
  return Object.assign(retry, { AbortError });
}

export const bottleneck = () =>
  class {
    schedule = async (...args: unknown[]) => args.find(isFunction)?.(...args.slice(args.findIndex(isFunction) + 1));
    wrap = (work: Fn) => work;
    on = nothing;
  };

export const bluebird = () =>
  Object.assign(class extends Promise<unknown> {}, {
    delay: sleep,
    map: async (items: unknown[], work: Fn) => Promise.all((await items).map(work)),
  });

/** chalk and its like: any chain of styles gives the text back. */
export function colours(): object {
  const style: object = new Proxy((...parts: unknown[]) => parts.join(' '), {
    get: (plain, key) =>
      typeof key === 'symbol' || key === 'then' || key === '__esModule' ? Reflect.get(plain, key) : style,
  });
  return style;
}

function createLogger(): Options {
  return {
    info: logAs('INFO  '),
    log: logAs(''),
    warn: logAs('WARN  '),
    ...each('error fatal', logAs('ERROR ')),
    ...each('debug trace verbose silly add', nothing),
    child: createLogger,
  };
}

/** Settings that decide nothing: any property, call or `new` gives the same again. */
function anyChain(): object {
  const chain: object = new Proxy(Object, {
    get: (_, key) => (key === 'prototype' ? Object.prototype : chain),
    apply: () => chain,
    construct: () => chain,
  });
  return chain;
}

export const pino = () => Object.assign(() => createLogger(), { pino: createLogger });
export const winston = () => ({ ...createLogger(), createLogger, format: anyChain(), transports: anyChain() });
export const debug = () => () => Object.assign(() => {}, { enabled: false, extend: () => nothing });
