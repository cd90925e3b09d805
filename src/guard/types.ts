import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { Actor } from '../apify/actor.js';
import type { Config } from '../core/settings.js';
import type { Tool } from '../json/schema.js';
import type { LocalOptions } from './local-run.js';
import type { RunFunction } from './run.js';
import type { GuardResult } from './tool.js';

export interface GuardOptions {
  /** Replaces the runs of every tool, so that a policy can be tested with fake records. */
  run?: RunFunction;
  /** Stand in for the published Actors of these names, whose schemas are then not fetched. */
  actors?: readonly Actor[];
  /** Its `subjects` and `settings` correct the inference. */
  config?: Config;
  /** For Actors that are local paths. */
  local?: LocalOptions;
}

export interface Guard {
  /** What tools/list gives. */
  tools: Tool[];
  /** What whoever starts the guard should know: what bounds a run's cost, and which defaults shape the answers. */
  notices: string[];
  /** What tools/call gives. Only an unknown tool throws. */
  call(name: string, args?: unknown, options?: { signal?: AbortSignal }): Promise<GuardResult>;
  /** Serves one MCP client. */
  connect(transport: Transport): Promise<{ close(): Promise<void> }>;
  /** Cancels every call, and waits until their runs are aborted. */
  close(): Promise<void>;
}
