import type { Probe } from '../src/core/probe.js';

/** The author's own calls, from the config. */
export const configured: Probe = {
  name: 'configured',
  summary: 'The author’s own calls, from the config',
  round: 1,
  mayBreakListing: true,
  priority: 7,
  invited: true,
  calls: ({ settings }) =>
    (settings.calls ?? []).map((call) => ({ variant: call.name, arguments: call.arguments, expected: call.expect })),
};
