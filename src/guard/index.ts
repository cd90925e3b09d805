import { UserError } from '../system/errors.js';
import type { Policy } from './policy.js';
import type { GuardResult } from './tool.js';
import type { Guard, GuardOptions } from './types.js';

export type { Guard, GuardOptions };

/** Takes a policy, or the path of one. Throws a UserError if it does not fit its Actors. */
export async function createGuard(policy: Policy | string, options: GuardOptions = {}): Promise<Guard> {
  const prepared = await (await import('./prepare.js')).prepareTools(policy, options);
  const running = new Map<AbortController, Promise<GuardResult>>();
  const guard: Guard = {
    tools: prepared.map(({ tool }) => tool),
    notices: prepared.flatMap(({ notices }) => notices),
    async call(name, args, { signal } = {}) {
      const tool = prepared.find((candidate) => candidate.tool.name === name);
      if (!tool) throw new UserError(`The policy has no tool "${name}".`);
      const closing = new AbortController();
      const result = tool.call(args, signal ? AbortSignal.any([signal, closing.signal]) : closing.signal);
      running.set(closing, result);
      return result.finally(() => running.delete(closing));
    },
    connect: async (transport) => (await import('./server.js')).serveGuard(guard, transport),
    async close() {
      for (const closing of running.keys()) closing.abort();
      await Promise.all(running.values());
    },
  };
  return guard;
}
