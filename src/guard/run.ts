import type { JsonObject } from '../json/values.js';

export interface RunRequest {
  /** As the policy names it. */
  actor: string;
  /** The asked and the pinned fields, and nothing else. */
  input: JsonObject;
  /** Fires when the call is cancelled, or the policy's time is up. */
  signal: AbortSignal;
  timeoutSecs: number;
  maxUsd?: number;
  /** No reply could hold more, so no more need be read. */
  maxRecords: number;
}

export interface RunResult {
  /** As the platform names it. Anything but SUCCEEDED is an error. */
  status: string;
  records?: readonly unknown[];
  statusMessage?: string;
  runId?: string;
  /** The run has charged all that `maxUsd` allows, or nearly. */
  reachedSpendCap?: boolean;
}

export type RunFunction = (request: RunRequest) => RunResult | Promise<RunResult>;
