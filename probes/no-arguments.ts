import type { Probe } from '../src/core/probe.js';

/** No `arguments` key at all, which MCP allows. */
export const noArguments: Probe = {
  name: 'no-arguments',
  summary: 'A call with no "arguments" key',
  priority: 5,
  depths: ['schema', 'live'],
  calls: () => [{}],
};
