import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { Actor } from '../apify/actor.js';
import type { Config } from '../core/settings.js';
import type { Tool } from '../json/schema.js';
import { UserError } from '../system/errors.js';
import type { LocalOptions } from './local-run.js';
import type { Policy } from './policy.js';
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
  /** What tools/call gives. Only an unknown tool throws. */
  call(name: string, args?: unknown, options?: { signal?: AbortSignal }): Promise<GuardResult>;
  /** Serves one MCP client. */
  connect(transport: Transport): Promise<{ close(): Promise<void> }>;
  /** Cancels every call, and waits until their runs are aborted. */
  close(): Promise<void>;
}

/** Takes a policy, or the path of one, and checks it against its Actors. A misfit is a UserError. */
export async function createGuard(policy: Policy | string, options: GuardOptions = {}): Promise<Guard> {
  const guarded = await (await import('./prepare.js')).prepareTools(policy, options);
  const going = new Map<AbortController, Promise<GuardResult>>();
  const guard: Guard = {
    tools: guarded.map(({ tool }) => tool),
    async call(name, args, { signal } = {}) {
      const tool = guarded.find((candidate) => candidate.tool.name === name);
      if (!tool) throw new UserError(`The policy has no tool "${name}".`);
      const closing = new AbortController();
      const result = tool.call(args, signal ? AbortSignal.any([signal, closing.signal]) : closing.signal);
      going.set(closing, result);
      return result.finally(() => going.delete(closing));
    },
    connect: async (transport) => (await import('./server.js')).serveGuard(guard, transport),
    async close() {
      for (const closing of going.keys()) closing.abort();
      await Promise.all(going.values());
    },
  };
  return guard;
}
