import { ApifyApiError } from 'apify-client';
import { redactor } from '../../secrets/redact.js';
import { causeOf, UserError } from '../../system/errors.js';
import { clip } from '../../text/words.js';

export const GET_A_TOKEN = 'Copy one from https://console.apify.com/settings/integrations, and set APIFY_TOKEN to it.';

export const givenToken = (): string | undefined => process.env.APIFY_TOKEN?.trim() || undefined;

export const withoutToken = (text: string): string => redactor([givenToken()])(text);

/** The same request would be refused again. */
export class ApiRefusal extends UserError {}

/** No request can succeed until the user mends something, so there is no use in going on to the next Actor. */
export class ApiUnusable extends ApiRefusal {}

export const statusOf = (error: unknown): number | undefined =>
  error instanceof ApifyApiError ? error.statusCode : undefined;

function wordsFor(error: unknown): string {
  const status = statusOf(error);
  const said = clip(withoutToken(causeOf(error)).replace(/\s+/g, ' '), 300).replace(/\.$/, '');
  if (status === undefined) return `the Apify API gave no usable answer: ${said}.`;
  if (status === 401) return `Apify asks for a token (401). ${GET_A_TOKEN}`;
  if (status === 403)
    return `Apify does not allow this (403): ${said}. Check whose token APIFY_TOKEN holds, and its scope.`;
  if (status === 404) return `Apify found nothing (404): ${said}.`;
  if (status === 429) return 'Apify kept limiting the rate of requests (429). Try again in a minute.';
  return `Apify answered ${status}: ${said}.`;
}

/** What apify-client threw, in words for the user, and without the token. */
export function apiFailure(error: unknown): UserError {
  if (error instanceof UserError) return error;
  if (statusOf(error) === 401 && givenToken()) {
    return new ApiUnusable(`Apify does not accept the token in APIFY_TOKEN (401). ${GET_A_TOKEN}`);
  }
  const status = statusOf(error) ?? 500;
  return new (status < 500 && status !== 408 && status !== 429 ? ApiRefusal : UserError)(wordsFor(error));
}

/** Awaits a request of apify-client. Its failure becomes a UserError. */
export const answerTo = <T>(request: Promise<T>): Promise<T> =>
  request.catch((error) => {
    throw apiFailure(error);
  });
