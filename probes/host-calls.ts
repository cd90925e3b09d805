import type { Probe } from '../src/contracts/probe.js';

export const hostCalls: Probe = { name: 'host', calls: () => [] };
