import type { Location } from '../json/document.js';
import type { JsonObject } from '../json/values.js';
import type { AttemptedRequest, Charge } from './run.js';

export type Outcome =
  /** The arguments were turned down, by a validator or by the tool's own code. */
  | 'refused'
  /** It passed Apify's checks, and no run of it was followed. */
  | 'accepted'
  /** The code took the call as far as a request, and was followed no further. */
  | 'requested'
  | 'failed'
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
  /** The error, or the start of the answer's text. */
  message?: string;
  /** What Apify's server sent to the platform, where that is not what was predicted. */
  forwarded?: JsonObject;
  runId?: string;
  exitCode?: number;
  statusMessage?: string;
  rowCount?: number;
  /** The first few. */
  rows?: unknown[];
  /** Present when it is not among the first few. A closing remark is often there. */
  lastRow?: unknown;
  charges?: Charge[];
  /** The first few that the code attempted. */
  requests?: AttemptedRequest[];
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
}
