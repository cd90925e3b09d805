import { randomUUID } from 'node:crypto';
import { createRequire } from 'node:module';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { UserError } from '../system/errors.js';

const PACKAGE = '@apify/actors-mcp-server';
/** What the server shows to the loopback API. Only this process knows it. */
export const SERVER_TOKEN = randomUUID();

async function importServer() {
  try {
    return await Promise.all([import('@apify/actors-mcp-server'), import('@apify/actors-mcp-server/internals')]);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_MODULE_NOT_FOUND') throw error;
    throw new UserError(
      `This needs Apify's MCP server. Install it beside firstcall: npm install --save-dev ${PACKAGE}@0.16.0`,
    );
  }
}

/** The server logs to stdout, which belongs to results or to the protocol. */
async function silenceServerLog(): Promise<void> {
  const fromServer = createRequire(createRequire(import.meta.url).resolve(PACKAGE));
  const commonJs = fromServer.resolve('@apify/log');
  const { default: log } = await import(commonJs.replace(/cjs([\\/])index\.cjs$/, 'esm$1index.mjs'));
  log.setLevel(log.LEVELS.OFF);
}

/**
 * Puts the real Apify MCP server, with its telemetry off, between a transport and a loopback API.
 * `tools` names Actors and the server's own tools, such as `call-actor`. The server reads the API's address
 * from the environment on every call, so one process serves one API at a time.
 */
export async function connectRealServer(
  apiUrl: string,
  tools: string[],
  transport: Transport,
): Promise<{ close(): Promise<void> }> {
  process.env.APIFY_API_BASE_URL = apiUrl;
  process.env.TELEMETRY_ENABLED = 'false';
  delete process.env.APIFY_IS_AT_HOME;
  const [{ ActorsMcpServer }, { ApifyClient }] = await importServer();
  await silenceServerLog();

  const server = new ActorsMcpServer({
    token: SERVER_TOKEN,
    telemetry: { enabled: false },
    serverMode: 'default',
    setupSigintHandler: false,
    transportType: 'stdio',
  });
  const client = new ApifyClient({ token: SERVER_TOKEN, baseUrl: apiUrl });
  // Asked for several hundred Actors at once, it never finishes.
  for (let start = 0; start < tools.length; start += 64) {
    await server.loadToolsFromInput({ tools: tools.slice(start, start + 64) }, client);
  }
  await server.connect(transport as never);

  const mcpSessionId = randomUUID();
  const deliver = transport.onmessage;
  transport.onmessage = (message, extra) => {
    if (!('method' in message)) return deliver?.(message, extra);
    deliver?.({ ...message, params: { ...message.params, _meta: { ...message.params?._meta, mcpSessionId } } }, extra);
  };
  return server;
}
