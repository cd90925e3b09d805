import type { Probe } from '../src/core/probe.js';

/** The control, while every connection is refused, and while every request gets a 500 or a 429. */
export const upstreamDown: Probe = {
  name: 'upstream-down',
  summary: 'A working call, while the upstream is failing',
  priority: 11,
  depths: ['dry-run', 'run'],
  *calls({ control }) {
    if (!control || control.observed?.requests?.length === 0) return;
    yield { arguments: control.arguments, upstream: 'down' };
    for (const upstream of ['server-error', 'rate-limited'] as const)
      yield { arguments: control.arguments, upstream, variant: upstream };
  },
};
