import { looksSecret } from '../../secrets/names.js';
import { UserError } from '../../system/errors.js';
import type { Headers } from './wire.js';

export interface CommandAddress {
  command: string;
  args?: string[];
  /** Added to the few variables that every server gets. */
  env?: Record<string, string>;
  cwd?: string;
}

export interface UrlAddress {
  url: string;
  headers?: Headers;
}

/** Where an MCP server is: a program that speaks on its standard streams, or an HTTP address. */
export type ServerAddress = CommandAddress | UrlAddress;

const HEADER_NAME = /^[!#$%&'*+.^_`|~\w-]+$/;
const PLAIN_HEADERS = /^(accept(-\w+)?|content-type|user-agent|origin|host)$/i;
/** Under a name that marks no secret, a value this long may still be one. */
const LONG_ENOUGH_TO_HIDE = 12;

export const isHeaderName = (name: string): boolean => HEADER_NAME.test(name);

/** The URL without its user name and password, which travel as a header. Errors repeat neither. */
export function checkedUrl({ url: text, headers = {} }: UrlAddress): { url: URL; headers: Headers } {
  const url = URL.parse(text);
  if (!url || !/^https?:$/.test(url.protocol))
    throw new UserError("The server's address must be a URL that starts with http:// or https://.");
  for (const [name, value] of Object.entries(headers)) {
    if (!isHeaderName(name)) throw new UserError('A header has a name that HTTP does not allow.');
    if (/[^\t\x20-\x7e\xa0-\xff]/.test(value))
      throw new UserError(`The header ${name} holds a character that HTTP does not allow.`);
  }
  if (url.username === '' && url.password === '') return { url, headers };
  const login = Buffer.from(unescape(`${url.username}:${url.password}`), 'latin1').toString('base64');
  [url.username, url.password] = ['', ''];
  return { url, headers: { authorization: `Basic ${login}`, ...headers } };
}

/** The server, in words that hold no secret. A URL's path and a command's arguments may hold one. */
export const describeAddress = (address: ServerAddress): string =>
  'url' in address ? checkedUrl(address).url.origin : address.command;

const isSecretName = (name: string) => looksSecret(name, {}) || /auth|\bkey\b|_key\b/i.test(name);

const secretValues = (pairs: Iterable<[string, string]>, isNamedOnly = false) =>
  [...pairs]
    .filter(([name, value]) => isSecretName(name) || (!isNamedOnly && value.length >= LONG_ENOUGH_TO_HIDE))
    .flatMap(([, value]) => [value, value.replace(/^(bearer|basic|token) +/i, '')]);

/** The credentials in an address, which a server may well repeat. */
export function secretsOf(address: ServerAddress): string[] {
  if ('url' in address) {
    const { url, headers } = checkedUrl(address);
    const sent = Object.entries(headers).filter(([name]) => !PLAIN_HEADERS.test(name));
    return [...secretValues(sent), ...secretValues(url.searchParams, true), new URL(address.url).password];
  }
  const { args = [], env = {} } = address;
  const flags = args.flatMap((word, at): [string, string][] => {
    const [, name, value = args[at + 1]] = /^(--?[\w-]+)(?:=(.*))?$/s.exec(word) ?? [];
    return name && value && !value.startsWith('-') ? [[name, value]] : [];
  });
  return [...secretValues(Object.entries(env)), ...secretValues(flags, true)];
}
