import { ApifyClient } from 'apify-client';
import { UserError } from '../system/errors.js';

export function requireToken(): string {
  const token = process.env.APIFY_TOKEN?.trim();
  if (token) return token;
  throw new UserError(
    'This needs an Apify token. Copy one from https://console.apify.com/settings/integrations, and set APIFY_TOKEN to it.',
  );
}

/** A client for APIFY_TOKEN at APIFY_API_BASE_URL. Start runs only with `maxRetries: 0`: a retry can pay twice. */
export function apifyClient(options: { maxRetries?: number; timeoutSecs?: number } = {}): ApifyClient {
  return new ApifyClient({
    token: process.env.APIFY_TOKEN?.trim() || undefined,
    baseUrl: process.env.APIFY_API_BASE_URL || undefined,
    ...options,
  });
}
