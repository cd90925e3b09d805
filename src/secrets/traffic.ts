import { unescape as unescapeQuery } from 'node:querystring';
import { type NamedValues, secretsInHeaders, secretsInText } from './find.js';
import { namingOf } from './names.js';
import { redactor } from './redact.js';
import { isOpaque, REDACTED } from './values.js';

/** The credentials that a request or a response carries, so that their echoes can be hidden too. */
export function secretsInTraffic(headers: NamedValues, ...texts: string[]): string[] {
  // An echo may spell a credential plainly, where the request had it escaped.
  const spellings = [...secretsInHeaders(headers), ...texts.flatMap(secretsInText)].flatMap((value) => [
    value,
    unescapeQuery(value),
    value.replaceAll('\\/', '/'),
  ]);
  return [...new Set(spellings)].filter((value) => isOpaque(value) && !value.includes(REDACTED));
}

/** Whether a header is for a credential, and so is left out of a recording. */
export const isSecretHeader = (name: string): boolean => namingOf(name) !== undefined;

/** Makes a function that hides secrets in a URL or a body that is recorded or looked up. */
export function trafficRedactor(secrets: readonly string[]): (text: string) => string {
  const redact = redactor(secrets);
  // In a replay, the Actor sends back the mark that it was given in place of a credential.
  return (text) => redact(text.replaceAll(encodeURIComponent(REDACTED), REDACTED));
}
