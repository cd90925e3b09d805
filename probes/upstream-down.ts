import type { Probe } from '../src/contracts/probe.js';
import { typicalCall } from './typical.js';

/** A good call, which a local run makes with every connection refused. */
export const upstreamDown: Probe = { name: 'upstream-down', calls: (context) => [typicalCall(context)] };
