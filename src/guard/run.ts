import type { JsonObject } from '../json/values.js';

export interface RunRequest {
  /** As the policy names it. */
  actor: string;
  /** The asked and the pinned fields, and nothing else. An integer too large for a number is a bigint. */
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

export type RunLimits = Pick<RunRequest, 'timeoutSecs' | 'maxUsd'>;

export type RunFunction = (request: RunRequest) => RunResult | Promise<RunResult>;

/** The way to run one Actor. */
export interface ActorRunner {
  run: RunFunction;
  /** What bounds the cost of one run, where runs are billed. */
  bounds?: string;
  /** What the runs are given besides their input, and no reply may show. */
  secrets?: readonly string[];
}
