import type { Probe } from '../src/contracts/probe.js';

/** The author's own calls, from the config. */
export const configured: Probe = {
  name: 'configured',
  calls: ({ settings }) =>
    (settings.calls ?? []).map((call) => ({ variant: call.name, arguments: call.arguments, expected: call.expect })),
};
