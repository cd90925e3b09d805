import type { Probe } from '../src/core/probe.js';

/** `{}`: the first call of an agent that wants to see what a tool does. */
export const empty: Probe = {
  name: 'empty',
  summary: 'An agent’s call with empty arguments',
  round: 1,
  mayBreakListing: true,
  priority: 4,
  invited: true,
  calls: () => [{ arguments: {} }],
};
