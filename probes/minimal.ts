import type { Probe } from '../src/core/probe.js';

/** Only what the listing requires. */
export const minimal: Probe = {
  name: 'minimal',
  summary: 'Only what the listing requires',
  priority: 1,
  round: 1,
  invited: true,
  calls: (context) => [context.minimal],
};
