import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { secretsInCommand, secretsInUrl, secretsInVariables } from '../../secrets/find.js';
import { UserError } from '../../system/errors.js';
import type { Headers } from './wire.js';

interface Named {
  /** The user's name for the server, which agent hosts put before each tool's. By default, the server's own. */
  name?: string;
}

export interface CommandAddress extends Named {
  command: string;
  args?: string[];
  /** Added to the few variables that every server gets. */
  env?: Record<string, string>;
  cwd?: string;
}

export interface UrlAddress extends Named {
  url: string;
  headers?: Headers;
}

export interface TransportAddress extends Named {
  /** The client's end of a transport of the MCP SDK, not yet started. firstcall closes it. */
  transport: Pick<Transport, 'start' | 'close'> & { send(message: never): Promise<void> };
}

/** Where an MCP server is: a program that speaks on its standard streams, an HTTP address, or this process. */
export type ServerAddress = CommandAddress | UrlAddress | TransportAddress;

const HEADER_NAME = /^[!#$%&'*+.^_`|~\w-]+$/;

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
export function describeAddress(address: ServerAddress): string {
  if ('transport' in address) return 'the transport';
  return 'url' in address ? checkedUrl(address).url.origin : address.command;
}

/** The credentials in an address, which a server may well repeat. */
export function addressSecrets(address: ServerAddress): string[] {
  if ('transport' in address) return [];
  return 'url' in address
    ? [...secretsInUrl(address.url), ...secretsInVariables(checkedUrl(address).headers)]
    : [...secretsInVariables(address.env ?? {}), ...secretsInCommand(address.args ?? [])];
}
