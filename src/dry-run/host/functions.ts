// All that the sandbox can ask of the host. Apart from `readEntry`, each computes its result from its arguments alone.
import { createHash, createHmac } from 'node:crypto';
import { builtinModules } from 'node:module';
import { posix } from 'node:path';
import querystring from 'node:querystring';
import url from 'node:url';
import { format, isDeepStrictEqual } from 'node:util';
import { type Trace, URL_PARTS } from '../protocol.js';
import type { Repository } from './repository.js';

type Callable = (...args: unknown[]) => unknown;

/** Calls a module's function only if it is listed, since the sandbox chooses the name. */
const oneOf =
  (owner: object, names: string) =>
  (name: string, args: unknown[]): unknown => {
    if (!names.split(' ').includes(name)) throw new TypeError(`${name} is not a function`);
    return Reflect.apply(Reflect.get(owner, name) as Callable, owner, args);
  };

const INTL_CLASSES = /^(DateTimeFormat|NumberFormat|Collator|PluralRules|DisplayNames|ListFormat|RelativeTimeFormat)$/;
const DESCRIBED = { Buffer, Object, Array, String, Promise, RegExp, ArrayBuffer };

const onPlatform = (options: object) => ({ timeZone: 'UTC', ...options });

export const pureFunctions = {
  builtInModules: () => builtinModules,
  /** The names that this Node has, so that the sandbox can stand in for those that it lacks. */
  globalsOfNode: () => ({
    names: Object.getOwnPropertyNames(globalThis),
    members: Object.entries(DESCRIBED).map(([name, Class]) => ({
      name,
      statics: Object.getOwnPropertyNames(Class),
      methods: Object.getOwnPropertyNames(Class.prototype),
    })),
  }),
  // With an absolute path first, `resolve` and `relative` never ask for the real working directory.
  path: (name: string, args: unknown[]): unknown =>
    name === 'resolve'
      ? posix.resolve('/', ...(args as string[]))
      : name === 'relative'
        ? posix.relative(posix.resolve('/', String(args[0])), posix.resolve('/', String(args[1])))
        : oneOf(posix, 'join dirname basename extname normalize isAbsolute parse format')(name, args),
  querystring: oneOf(querystring, 'parse stringify'),
  legacyUrl: oneOf(url, 'parse resolve format'),
  parseUrl(address: string, { base, change }: { base?: string; change?: [string, string] }): Record<string, string> {
    const parsed = new URL(address, base);
    if (change && URL_PARTS.includes(change[0])) Reflect.set(parsed, ...change);
    return Object.fromEntries(URL_PARTS.map((part) => [part, Reflect.get(parsed, part)]));
  },
  /** V8's words for text that is not JSON, without the line and column that only newer versions add. */
  jsonFault(text: string): string | undefined {
    try {
      return void JSON.parse(text);
    } catch (error) {
      return (error as Error).message.replace(/ \(line \d+ column \d+\)$/, '');
    }
  },
  parseQuery: (text: string) => [...new URLSearchParams(text)],
  formatQuery: (pairs: [string, string][]) => String(new URLSearchParams(pairs)),
  encode: (text: string, encoding: string) => [...Buffer.from(String(text), encoding as BufferEncoding)],
  decode: (bytes: number[], encoding: string) => Buffer.from([...bytes]).toString(encoding as BufferEncoding),
  hash: (algorithm: string, bytes: number[], key?: number[]) => [
    ...(key ? createHmac(algorithm, Buffer.from([...key])) : createHash(algorithm))
      .update(Buffer.from([...bytes]))
      .digest(),
  ],
  format: (parts: unknown[]) => format(...parts),
  isDeepEqual: (pair: string) => isDeepStrictEqual(...(JSON.parse(pair) as [unknown, unknown])),
  intl(name: string, locale: string | undefined, options: object, method: string, args: unknown[]): unknown {
    if (!INTL_CLASSES.test(name)) throw new TypeError(`${name} is not a constructor`);
    const formatter = Reflect.construct(Reflect.get(Intl, name), [locale ?? 'en-US', onPlatform(options)]) as object;
    return oneOf(formatter, 'format formatToParts resolvedOptions compare select of')(method, args);
  },
  formatDate: (time: string, method: string, locale: string | undefined, options: object) =>
    oneOf(new Date(Number(time)), 'toLocaleString toLocaleDateString toLocaleTimeString')(method, [
      locale ?? 'en-US',
      onPlatform(options),
    ]) as string,
};

export type HostFunctions = typeof pureFunctions & {
  readEntry: Repository['entryAt'];
  end(trace: Trace): void;
};
