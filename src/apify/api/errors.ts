import { ApifyApiError } from 'apify-client';
import { isObject, jsonIn } from '../../json/values.js';
import { ownTokens } from '../../secrets/find.js';
import { redactor } from '../../secrets/redact.js';
import { causeOf, UserError } from '../../system/errors.js';
import { clip } from '../../text/words.js';

export const GET_A_TOKEN = 'Copy one from https://console.apify.com/settings/integrations, and set APIFY_TOKEN to it.';

/** These clear when other runs of the account end. */
const TEMPORARY_LIMITS = ['actor-memory-limit-exceeded', 'concurrent-runs-limit-exceeded'];

export const givenToken = (): string | undefined => process.env.APIFY_TOKEN?.trim() || undefined;

/** What Apify said about a failure, for code to decide on. */
interface ApiFacts {
  status?: number;
  /** Such as `invalid-input` or `actor-memory-limit-exceeded`. */
  type?: string;
  /** Where the user can approve a full-permission Actor. */
  approvalUrl?: string;
}

/** A request failed. As this class itself, it may have been carried out all the same. */
export class ApiFailure extends UserError {
  readonly status?: number;
  readonly type?: string;
  readonly approvalUrl?: string;

  constructor(message: string, facts: ApiFacts = {}) {
    super(message);
    ({ status: this.status, type: this.type, approvalUrl: this.approvalUrl } = facts);
  }

  /** Whether the request was turned away only for now, so that it is safe and useful to send it again. */
  get isTemporary(): boolean {
    return this instanceof ApiUnreachable || this.status === 429 || TEMPORARY_LIMITS.includes(this.type ?? '');
  }
}

/** The request was not carried out. */
export class ApiRefusal extends ApiFailure {}

/** Every other request would fail in the same way, so there is no use in going on to the next Actor. */
export class ApiUnusable extends ApiRefusal {}

export class BadToken extends ApiUnusable {}

export class ApiUnreachable extends ApiUnusable {}

export const statusOf = (error: unknown): number | undefined =>
  error instanceof ApifyApiError ? error.statusCode : undefined;

function factsOf(error: unknown): ApiFacts {
  if (!(error instanceof ApifyApiError)) return {};
  const url = error.data?.approvalUrl;
  return { status: error.statusCode, type: error.type, approvalUrl: typeof url === 'string' ? url : undefined };
}

/** apify-client writes a body that is not Apify's own, such as a proxy's page, into its message as JSON. */
function textOf(error: unknown): string {
  const message = causeOf(error);
  const body = jsonIn(message.replace(/^Unexpected error: /, ''));
  if (isObject(body) && body.type === 'Buffer' && Array.isArray(body.data)) return Buffer.from(body.data).toString();
  return typeof body === 'string' ? body : message;
}

function wordsFor(error: unknown, { status, approvalUrl }: ApiFacts): string {
  const said = clip(redactor(ownTokens())(textOf(error)).replace(/\s+/g, ' '), 300).replace(/\.$/, '');
  if (status === undefined) return `the Apify API gave no usable answer: ${said}.`;
  if (status === 401) return `Apify asks for a token (401). ${GET_A_TOKEN}`;
  if (approvalUrl) return `Apify runs this Actor only once its permissions are approved: open ${approvalUrl} to do so.`;
  if (status === 403)
    return `Apify does not allow this (403): ${said}. Check whose token APIFY_TOKEN holds, and its scope.`;
  if (status === 404) return `Apify found nothing (404): ${said}.`;
  if (status === 429) return 'Apify kept limiting the rate of requests (429). Try again in a minute.';
  return `Apify answered ${status}: ${said}.`;
}

/** What apify-client threw, in words for the user, and without the token. */
export function apiFailure(error: unknown): ApiFailure {
  if (error instanceof ApiFailure) return error;
  const facts = factsOf(error);
  const { status = 500 } = facts;
  if (status === 401 && givenToken()) {
    return new BadToken(`Apify does not accept the token in APIFY_TOKEN (401). ${GET_A_TOKEN}`, facts);
  }
  const isRefusal = status < 500 && status !== 408 && status !== 429;
  return new (isRefusal ? ApiRefusal : ApiFailure)(wordsFor(error, facts), facts);
}

/** Awaits a request of apify-client. Its failure becomes an ApiFailure. */
export const answerTo = <T>(request: Promise<T>): Promise<T> =>
  request.catch((error) => {
    throw apiFailure(error);
  });
