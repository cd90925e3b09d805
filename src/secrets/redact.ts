import { isObject } from '../json/values.js';

export const REDACTED = '[secret]';

/** Shorter ones would blot out ordinary words and numbers. They are hidden where they stand as a whole value. */
const SHORTEST_SEARCHED = 4;
const URL_PASSWORD = /(\b[a-z][a-z\d+.-]{0,15}:\/\/[^\s/:@"]*:)([^\s/@"]+)@/gi;

const escapedInJson = (text: string) => JSON.stringify(text).slice(1, -1);

function leaves(value: unknown): string[] {
  if (typeof value === 'object' && value !== null) return Object.values(value).flatMap(leaves);
  return typeof value === 'string' || typeof value === 'number' ? [String(value)] : [];
}

export const urlPasswordsIn = (value: unknown): string[] =>
  leaves(value).flatMap((text) =>
    text.includes('@') ? Array.from(text.matchAll(URL_PASSWORD), ([, , password = '']) => password) : [],
  );

export type Redact = <T>(value: T) => T;

/** Makes a function that copies any JSON value with these secrets, and the passwords in URLs, hidden. */
export function redactor(secrets: readonly unknown[]): Redact {
  const whole = new Set(leaves(secrets).filter((secret) => secret.trim() !== ''));
  const spellings = [...whole]
    .flatMap((secret) => [
      secret,
      secret.trim(),
      escapedInJson(secret),
      escapedInJson(escapedInJson(secret)),
      encodeURIComponent(Buffer.from(secret).toString()),
    ])
    .filter((spelling) => spelling.length >= SHORTEST_SEARCHED)
    .sort((a, b) => b.length - a.length);

  function redact(value: unknown): unknown {
    if (typeof value === 'string' || typeof value === 'number') {
      const text = String(value);
      if (whole.has(text) && (typeof value === 'string' || text.length >= SHORTEST_SEARCHED)) return REDACTED;
      if (typeof value === 'number') return value;
      const hidden = spellings.reduce((rest, spelling) => rest.replaceAll(spelling, REDACTED), text);
      return hidden.includes('@') ? hidden.replace(URL_PASSWORD, `$1${REDACTED}@`) : hidden;
    }
    if (Array.isArray(value)) return value.map(redact);
    return isObject(value)
      ? Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, redact(inner)]))
      : value;
  }
  return redact as Redact;
}
