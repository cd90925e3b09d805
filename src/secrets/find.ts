import { isObject, type JsonObject, shallowJsonIn } from '../json/values.js';
import { spaced } from '../text/words.js';
import { type Naming, namingOf } from './names.js';
import { matchesIn, type Secret } from './shapes.js';
import { isOpaque, isPlaceholder, isSecretValue, looksRandom } from './values.js';

/** Headers or environment variables. */
export type NamedValues = Readonly<Record<string, string | readonly string[] | undefined>>;

const SHORTEST_NUMBER = 4;

export const valuesOf = (secrets: readonly Secret[]): string[] => secrets.map(({ value }) => value);

/** The secrets that a text shows by their shape, or by the name beside them. */
export const secretsInText = (text: string): string[] => valuesOf(matchesIn(text));

const LITERAL = /(?<=["'`])[\w+/=.-]{20,200}(?=["'`](?!:))/g;
/** The end of a name whose value may look random and is no secret. */
const PUBLIC_NAME = /((?<![a-z])(id|ID)|Id|[Hh]ash|HASH|[Nn]ame|NAME)[sS]?\W{0,8}$/;

/** In source code a machine-made literal counts too, unless it is called an id. So does each line of a private key. */
export function secretsInSource(text: string): string[] {
  const literals = [...text.matchAll(LITERAL)].flatMap(({ 0: literal, index }) =>
    looksRandom(literal) && !PUBLIC_NAME.test(text.slice(Math.max(0, index - 16), index)) ? literal : [],
  );
  const found = secretsInText(text).flatMap((secret) => secret.split(/\s*\n\s*/));
  return [...found.filter(isOpaque), ...literals];
}

/** The parts of a credential that may be echoed alone: a token without "Bearer", a login's halves, a cookie's values. */
function partsOf(credential: string): string[] {
  const [, scheme, token] = /^(\w+) (\S+)$/.exec(credential) ?? [];
  if (token && /^basic$/i.test(scheme ?? ''))
    return [token, ...Buffer.from(token, 'base64').toString().split(':').filter(isOpaque)];
  if (token) return isOpaque(token) ? [token] : [];
  const parts = credential.split(/[;,\n]\s*/).map((part) => part.replace(/^[\w.-]+=(?=[^=])/, '').trim());
  return parts.filter((part) => part !== credential && isOpaque(part) && !isPlaceholder(part));
}

/** Parts of a cookie or a login that say what it is for, and rightly turn up elsewhere. */
const DESCRIPTIVE =
  /\b(name|symbol|address|domain|path|url|uri|host|site|type|user|username|email|expires|date|provider|region)$/;

/** False for most values, and found without making a single object, since it is asked of every value of every target. */
export function mayHoldSecret(value: unknown): boolean {
  if (typeof value === 'string') return matchesIn(value).length > 0;
  if (typeof value !== 'object' || value === null) return false;
  if (Array.isArray(value)) return value.some(mayHoldSecret);
  for (const key in value)
    if (key === 'value' || namingOf(key) || mayHoldSecret((value as JsonObject)[key])) return true;
  return false;
}

/** The secrets in any JSON value. `naming` is what the name of the value's own field says. */
export function findInValue(value: unknown, naming?: Naming): readonly Secret[] {
  if (!naming && !mayHoldSecret(value)) return [];
  const certain = naming === 'certain';
  if (typeof value === 'number' || typeof value === 'bigint')
    return certain && String(value).length >= SHORTEST_NUMBER ? [{ value: String(value), certain }] : [];
  if (typeof value === 'string') {
    const json = naming && /^\s*[[{]/.test(value) ? shallowJsonIn(value) : undefined;
    if (json !== undefined) return findInValue(json, naming);
    if (naming === 'possible' || !isSecretValue(value, naming)) return matchesIn(value);
    return [...[value, ...partsOf(value)].map((part) => ({ value: part, certain })), ...matchesIn(value)];
  }
  if (Array.isArray(value)) return value.flatMap((item) => findInValue(item, naming));
  if (!isObject(value)) return [];
  // Headers and cookies are often a list of pairs.
  const label = 'value' in value ? (value.key ?? value.name) : undefined;
  const hasUser = 'user' in value || 'username' in value;
  return Object.entries(value).flatMap(([key, inner]) => {
    const isPairValue = key === 'value' && typeof label === 'string';
    const named = hasUser && /^p(ass|w)$/i.test(key) ? 'certain' : namingOf(isPairValue ? label : key, inner);
    if (named && named !== 'possible') return findInValue(inner, named);
    const inherits = naming && naming !== 'possible' && inner !== label && !DESCRIPTIVE.test(spaced(key));
    const found = findInValue(inner, inherits ? 'likely' : undefined);
    return certain && isPairValue ? found.map((secret) => ({ ...secret, certain })) : found;
  });
}

export const secretsInValue = (value: unknown, naming?: Naming): string[] => valuesOf(findInValue(value, naming));

/** The secrets in a server's or a webhook's URL, where a machine-made part of the path may be the key. */
export function secretsInUrl(url: string): string[] {
  const [, path = ''] = /^[^/]*\/\/[^/]*(.*)$/.exec(url) ?? [];
  return [...new Set([...secretsInText(url), ...path.split(/[/?&=#]/).filter(looksRandom)])];
}

/** A value that was set up for a program is a secret by its name, by its shape, or by looking machine-made. */
function secretsInSetting(name: string, value: string): string[] {
  if (/^[a-z][a-z\d+.-]*:\/\//i.test(value)) return secretsInUrl(value);
  const naming = namingOf(name);
  const isBareKey = looksRandom(value) && !PUBLIC_NAME.test(name) && !/^[~.]*\/.*\//.test(value);
  return secretsInValue(value, isBareKey ? 'certain' : naming === 'possible' ? 'likely' : naming);
}

const eachValue = (values: NamedValues, find: (name: string, value: string) => string[]) =>
  Object.entries(values).flatMap(([name, value = []]) => [value].flat().flatMap((text) => find(name, String(text))));

/** The secrets among environment variables, or among the headers that a user gave. */
export const secretsInVariables = (variables: NamedValues): string[] => eachValue(variables, secretsInSetting);

/** The secrets in the headers of a request or a response that was seen. An id or a hash is none. */
export const secretsInHeaders = (headers: NamedValues): string[] =>
  eachValue(headers, (name, value) => {
    if (!/cookie$/i.test(name)) return namingOf(name) ? secretsInSetting(name, value) : secretsInText(value);
    const cookies = value.split(/;\s*/).slice(0, /^set/i.test(name) ? 1 : undefined);
    return cookies.flatMap((cookie) => {
      const [, key = '', content = ''] = /^([^=]*)=(.*)$/.exec(cookie) ?? [];
      return isOpaque(content) && (namingOf(key) || content.length >= 16) ? [content] : [];
    });
  });

/** The secrets in a command's arguments: `--token X`, `--token=X`, `TOKEN=X`, `Name: X`, a URL or a bare key. */
export const secretsInCommand = (args: readonly string[]): string[] =>
  args.flatMap((word, at) => {
    const [, name, value] = /^([\w.-]+)(?:=|:(?!\/\/) ?)(.+)$/s.exec(word) ?? [];
    const flag = /^--?[\w-]+$/.test(args[at - 1] ?? '') && !word.startsWith('--') ? args[at - 1] : undefined;
    if (name === undefined || value === undefined) return secretsInSetting(flag ?? '', word);
    const whole = flag && namingOf(flag) ? secretsInSetting(flag, word) : secretsInText(`${flag ?? ''} ${word}`.trim());
    return [...whole, ...secretsInSetting(name, value), ...secretsInCommand([value])];
  });

/** The secrets that firstcall's own environment holds. */
export const ownTokens = (): string[] =>
  [process.env.APIFY_TOKEN, process.env.APIFY_PROXY_PASSWORD, process.env.FIRSTCALL_GUARD_TOKEN].flatMap(
    (value) => value?.trim() || [],
  );
