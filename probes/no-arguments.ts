import type { Probe } from '../src/contracts/probe.js';

/** No `arguments` key at all, which MCP allows. */
export const noArguments: Probe = { name: 'no-arguments', calls: () => [{}] };
