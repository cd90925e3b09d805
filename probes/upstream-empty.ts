import type { Probe } from '../src/core/probe.js';

/** Whether an upstream answers with an object or a list is not known, so both are tried. */
export const upstreamEmpty: Probe = {
  name: 'upstream-empty',
  summary: 'A working call, while the upstream finds nothing',
  priority: 12,
  depths: ['dry-run', 'run'],
  *calls({ control }) {
    if (!control || control.observed?.requests?.length === 0) return;
    yield { arguments: control.arguments, upstream: 'empty-object' };
    yield { arguments: control.arguments, upstream: 'empty-list', variant: 'list' };
  },
};
