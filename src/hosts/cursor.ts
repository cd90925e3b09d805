// Cursor's source is closed. Both limits are from its users: ComposioHQ/composio#2788 and Snowflake-Labs/mcp#77.
import type { Host } from './host.js';
import { longName, tooManyTools } from './server-limits.js';

export const cursor: Host = {
  title: 'Cursor',
  version: 'as its users report it',
  isRun: false,
  reads: 'text',
  refusals: [
    longName(60, 'reports', (server, tool) => server + tool),
    tooManyTools(80, 'reports', 'may leave tools out'),
  ],
  present: ({ tool }) => ({ tool }),
};
