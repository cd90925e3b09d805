import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { CallToolRequestSchema, ErrorCode, ListToolsRequestSchema, McpError } from '@modelcontextprotocol/sdk/types.js';
import { packageVersion } from '../system/package.js';
import type { Guard } from './types.js';

const PROGRESS_MS = 1000;

/** Serves one client. When the transport closes, the SDK cancels the calls that are still going. */
export async function serveGuard(guard: Pick<Guard, 'tools' | 'call'>, transport: Transport): Promise<Server> {
  const server = new Server({ name: 'firstcall-guard', version: packageVersion() }, { capabilities: { tools: {} } });
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: guard.tools }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal, sendNotification }) => {
    if (!guard.tools.some(({ name }) => name === params.name))
      throw new McpError(ErrorCode.InvalidParams, `Unknown tool: ${params.name}`);
    const progressToken = params._meta?.progressToken;
    let progress = 0;
    const tellProgress = () => {
      if (progressToken === undefined) return;
      const update = { progressToken, progress: ++progress, message: `The Actor has run for ${progress} s.` };
      sendNotification({ method: 'notifications/progress', params: update }).catch(() => {});
    };
    const ticker = setInterval(tellProgress, PROGRESS_MS);
    try {
      return await guard.call(params.name, params.arguments, { signal });
    } finally {
      clearInterval(ticker);
    }
  });
  await server.connect(transport);
  return server;
}
