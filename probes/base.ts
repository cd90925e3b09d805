import type { Probe } from '../src/core/probe.js';

/** It differs from the minimal call only where Apify refuses that one, and then it is the least that reaches the code. */
export const base: Probe = {
  name: 'base',
  summary: 'The minimal call, with whatever else Apify insists on',
  priority: 1,
  round: 1,
  depths: ['dry-run', 'run', 'live'],
  invited: true,
  calls: (context) => [context.base],
};
