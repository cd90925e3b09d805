import { callHost } from '../host.js';
import { URL, URLSearchParams } from '../web/url.js';
import { path } from './path.js';

export const url = () => ({
  URL,
  URLSearchParams,
  fileURLToPath: (address: unknown) => decodeURIComponent((new URL(address) as unknown as globalThis.URL).pathname),
  pathToFileURL: (file: unknown) => new URL(`file://${path.resolve(file)}`),
  parse: (...args: unknown[]) => callHost('legacyUrl', 'parse', args),
  resolve: (...args: unknown[]) => callHost('legacyUrl', 'resolve', args),
  format: (address: unknown) => callHost('legacyUrl', 'format', [address]),
});

export function querystring() {
  const parse = (text: unknown) => callHost('querystring', 'parse', [text]);
  const stringify = (query: unknown) => callHost('querystring', 'stringify', [query]);
  return {
    parse,
    stringify,
    decode: parse,
    encode: stringify,
    escape: encodeURIComponent,
    unescape: decodeURIComponent,
  };
}
