import type { Probe } from '../src/core/probe.js';
import { typicalCall } from './typical.js';

/** A good call, which a local run makes with every connection refused. */
export const upstreamDown: Probe = {
  name: 'upstream-down',
  summary: 'A good call, while every connection is refused',
  priority: 6,
  depths: ['dry-run', 'run'],
  calls: (context) => [typicalCall(context)],
};
