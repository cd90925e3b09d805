import type { Doubt } from '../doubts/index.js';
import type { Location } from '../json/document.js';
import type { JsonObject } from '../json/values.js';
import type { AttemptedRequest, Charge, RunFacts } from './run.js';

export type Outcome =
  /** The arguments were turned down, by a validator or by the tool's own code. */
  | 'refused'
  /** It passed Apify's checks, and no run of it was followed. */
  | 'accepted'
  /** The code took the call as far as a request, and was followed no further. */
  | 'requested'
  | 'failed'
  /** It ended in a programming error, or ended the server. */
  | 'crashed'
  | 'transport-failed'
  | 'timed-out'
  | 'needs-input'
  | 'still-running'
  | 'succeeded'
  | 'empty';

/** What really happened to a call: in a local run, or on a live server. */
export interface Observation {
  outcome: Outcome;
  /** For a refusal by Apify: which of its two checks made it. */
  refusedBy?: 'server' | 'platform';
  /** The JSON-RPC error code, when the answer was not a result. */
  code?: number;
  /** The HTTP status, when a call got no JSON-RPC answer. */
  httpStatus?: number;
  /** The error, or the start of the answer's text. */
  message?: string;
  /** What Apify's server sent to the platform, where that is not what was predicted. */
  forwarded?: JsonObject;
  runId?: string;
  exitCode?: number;
  statusMessage?: string;
  /** Set when a crawler wrote the status message, and not the author. */
  crawl?: RunFacts['crawl'];
  /** The run failed, and only its log says why. */
  isOnlyInLog?: boolean;
  rowCount?: number;
  /** An estimate of what the result costs in a model's context. */
  tokens?: number;
  /** The keys that the code saved in its key-value store. */
  records?: string[];
  /** The first few. */
  rows?: unknown[];
  /** Present when it is not among the first few. A closing remark is often there. */
  lastRow?: unknown;
  charges?: Charge[];
  /** The charged events that the Actor's own price list lacks. */
  unpricedEvents?: string[];
  /** What the code attempted. A report keeps the first few. */
  requests?: AttemptedRequest[];
  /** Its requests got made-up answers, so its rows and its ending may be firstcall's doing. */
  isUpstreamMadeUp?: boolean;
  /** The keys of the input that the code read, and whether it went through them all. Reports leave both out. */
  reads?: string[];
  readsAll?: boolean;
  /** The place in the author's source where the code threw or gave up. */
  location?: Location;
  /** The end of the log. */
  log?: string;
  /** A failure that the answer shows and does not own up to. */
  hiddenFailure?: string;
  /** How the output breaks its declared schema. */
  outputFault?: string;
  /** The answer's text holds what its structured part lacks. */
  answerOnlyInText?: boolean;
  /** How the result breaks the protocol's own schemas, or how its media differ from their declared type. */
  malformed?: string;
  /** A part of the answer where a program printed NaN, undefined or [object Object] in place of a value. */
  garbled?: string;
  /** Set when the call failed at first and worked when it was sent again. `after` is the tool that it needed. */
  firstAttempt?: { message: string; after?: string; isUnsure?: boolean };
  /** How the result misses what the config asserts of it. */
  failedAssertion?: string;
  /** Why this shows nothing about the tool. */
  doubt?: Doubt;
}
