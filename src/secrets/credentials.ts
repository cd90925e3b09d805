import { unescape as unescapeQuery } from 'node:querystring';
import { spaced } from '../text/words.js';
import { looksSecret } from './names.js';
import { REDACTED, redactor } from './redact.js';

/** A shorter value is hidden where it stands, and not searched for elsewhere: it could be an ordinary word. */
export const SHORTEST_LEARNED = 8;
const SHORTEST_OPAQUE_COOKIE = 16;

const isCredentialName = (name: string) =>
  !/\b(page|next|continuation|cursor)\b/.test(spaced(name)) &&
  (looksSecret(name, {}) ||
    /\b(auth|authorization|jwt|bearer|signature|session|session ?id|sid|pwd|csrf|xsrf|subscription key)$|(token|secret|apikey)$/.test(
      spaced(name),
    ));

/** In a header or a query string these are credentials too. In JSON they are mostly data. */
export const isCredentialParameter = (name: string): boolean =>
  isCredentialName(name) || /\b(key|sig|pass|app ?id)$/.test(spaced(name));

/** The places where a text pairs a name with a value. Each pattern gives what comes before the value, the name and the value. */
const PAIRS: [RegExp, (name: string) => boolean][] = [
  [/("([\w.-]{1,64})"\s*:\s*\[?\s*")((?:[^"\\]|\\.)+)(?=")/g, isCredentialName],
  [/((?:^|[?&;])([\w.-]{1,64})=)([^&;#\s"'<>\\]+)/g, isCredentialParameter],
  [/(name="([\w.-]{1,64})"(?:\r\n\r\n|\s+(?:value|content)="))([^"\r\n]+)/g, isCredentialName],
  [/(<([\w:.-]{1,64})>)([^<]+)/g, isCredentialName],
];

export type Headers = Record<string, string | string[] | undefined>;

function headerCredentials(name: string, value: string): string[] {
  if (/cookie$/i.test(name)) {
    const cookies = value.split(/;\s*/).slice(0, /^set/i.test(name) ? 1 : undefined);
    return cookies.flatMap((cookie) => {
      const [, key = '', content = ''] = /^([^=]*)=(.*)$/.exec(cookie) ?? [];
      return isCredentialName(key) || content.length >= SHORTEST_OPAQUE_COOKIE ? [content] : [];
    });
  }
  if (!isCredentialParameter(name)) return [];
  const credential = value.replace(/^\w+ /, '');
  const basicParts = /^basic /i.test(value) ? Buffer.from(credential, 'base64').toString().split(':') : [];
  return [credential, ...basicParts];
}

/** The credentials that some headers and texts carry, so that their echoes can be hidden too. */
export function credentialsIn(headers: Headers, ...texts: string[]): string[] {
  const inHeaders = Object.entries(headers).flatMap(([name, values = []]) =>
    [values].flat().flatMap((value) => headerCredentials(name, value)),
  );
  const inTexts = PAIRS.flatMap(([pattern, isCredential]) =>
    texts.flatMap((text) =>
      [...text.matchAll(pattern)].flatMap(([, , name = '', value = '']) => (isCredential(name) ? [value] : [])),
    ),
  );
  // An echo may spell a credential plainly, where the request had it escaped.
  const spellings = [...inHeaders, ...inTexts].flatMap((value) => [
    value,
    unescapeQuery(value),
    value.replaceAll('\\/', '/'),
  ]);
  return [...new Set(spellings)].filter((value) => value.length >= SHORTEST_LEARNED && !value.includes(REDACTED));
}

const formEncoded = (text: string) => new URLSearchParams({ '': text }).toString().slice(1);

/** Makes a function that hides these secrets in a text, and every value that stands under a credential's name. */
export function scrubber(secrets: readonly string[]): (text: string) => string {
  const spellings = secrets.flatMap((secret) =>
    secret.length < SHORTEST_LEARNED
      ? [secret, formEncoded(secret)]
      : [secret, formEncoded(secret), secret.replaceAll('/', '\\/'), Buffer.from(secret).toString('base64')],
  );
  const redact = redactor(spellings);
  return (text) =>
    PAIRS.reduce(
      (rest, [pattern, isCredential]) =>
        rest.replace(pattern, (pair, start, name) => (isCredential(name) ? start + REDACTED : pair)),
      // In a replay, the Actor sends back the mark that it was given in place of a credential.
      redact(text).replaceAll(encodeURIComponent(REDACTED), REDACTED),
    );
}
