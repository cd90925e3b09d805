import { setTimeout as sleep } from 'node:timers/promises';
import { ApifyClient } from 'apify-client';
import { UserError } from '../../system/errors.js';
import { ApiUnreachable, GET_A_TOKEN, givenToken } from './errors.js';

/** With the client's back-off, 8 to 15 seconds in all. Its own 8 retries take minutes. */
const RETRIES = 4;
const LONGEST_RETRY_AFTER_SECS = 60;
const NOBODY_THERE: Record<string, string> = {
  ECONNREFUSED: 'the connection was refused',
  ENOTFOUND: 'there is no such host',
  EAI_AGAIN: 'the host name cannot be looked up',
  ENETUNREACH: 'the network is unreachable',
};

export function requireToken(): string {
  const token = givenToken();
  if (token) return token;
  throw new UserError(`This needs an Apify token. ${GET_A_TOKEN}`);
}

/** The API's address, without `/v2`. */
export function apiBaseUrl(): string {
  const url = process.env.APIFY_API_BASE_URL || 'https://api.apify.com';
  if (/^https?:\/\//i.test(url) && URL.canParse(url)) return url.replace(/(\/v2)?\/*$/, '');
  throw new UserError('APIFY_API_BASE_URL must be an address such as https://api.apify.com.');
}

/** A client for APIFY_TOKEN at APIFY_API_BASE_URL. Start runs only with `maxRetries: 0`: a retry can pay twice. */
export function apifyClient(options: { maxRetries?: number; timeoutSecs?: number } = {}): ApifyClient {
  const { maxRetries = RETRIES, timeoutSecs } = options;
  const [token, baseUrl] = [givenToken(), apiBaseUrl()];
  if (token && /[^!-~]/.test(token)) throw new UserError(`APIFY_TOKEN does not hold a token. ${GET_A_TOKEN}`);
  const client = new ApifyClient({ token, baseUrl, maxRetries, timeoutSecs });
  // It would print a stack trace halfway through its retries.
  client.logger.setLevel(client.logger.LEVELS.OFF);
  client.httpClient.axios.interceptors.response.use(
    async (response) => {
      const waitSecs = response.status === 429 && maxRetries > 0 ? Number(response.headers['retry-after']) : 0;
      if (waitSecs > 0) await sleep(Math.min(waitSecs, LONGEST_RETRY_AFTER_SECS) * 1000);
      return response;
    },
    (error: NodeJS.ErrnoException) => {
      const cause = NOBODY_THERE[error.code ?? ''];
      throw cause ? new ApiUnreachable(`Cannot reach the Apify API at ${new URL(baseUrl).origin}: ${cause}.`) : error;
    },
  );
  return client;
}
