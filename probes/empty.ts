import type { Probe } from '../src/contracts/probe.js';

/** `{}`: the first call of an agent that wants to see what a tool does. */
export const empty: Probe = { name: 'empty', calls: () => [{ arguments: {} }] };
