import type { Probe } from '../src/contracts/probe.js';

/** Only what the listing requires. */
export const minimal: Probe = { name: 'minimal', calls: (context) => [context.minimal] };
