import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { z } from 'zod';
import { startLoopbackApi } from '../../src/run/loopback-api.js';
import { route } from '../../src/run/loopback-http.js';
import { connectRealServer } from '../../src/run/real-server.js';

/** The real Apify MCP server in front of these Actors. `call` says what it did with one call. */
export async function realServerWith(actors, extraTools = []) {
  let forwarded;
  const watchRuns = route('POST /v2/actors/:id/runs', ({ body }) => {
    forwarded = JSON.parse(body.toString());
    return undefined;
  });
  const api = await startLoopbackApi(actors, {
    handlers: [watchRuns],
    run: () => ({ status: 'SUCCEEDED', rows: [{ n: 1 }] }),
  });
  const [clientSide, serverSide] = InMemoryTransport.createLinkedPair();
  const server = await connectRealServer(api.url, [...actors.map(({ name }) => name), ...extraTools], serverSide);
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(clientSide);
  const request = async (message) =>
    JSON.parse(JSON.stringify(await client.request(JSON.parse(JSON.stringify(message)), z.any())));
  const { tools } = await request({ method: 'tools/list' });

  return {
    toolOf: (actor) => tools.find(({ title }) => title === actor.name),
    async call(name, args) {
      forwarded = undefined;
      try {
        const { isError, content } = await request({ method: 'tools/call', params: { name, arguments: args } });
        const text = content.map((block) => block.text).join('\n');
        if (!isError) return { verdict: 'accepted', text, forwarded };
        return { verdict: forwarded ? 'rejected-by-platform' : 'rejected-by-server', text, forwarded };
      } catch (error) {
        if (error.code !== -32602) throw error;
        return { verdict: 'rejected-by-server', text: error.message, forwarded };
      }
    },
    async close() {
      await client.close();
      await server.close();
      await api.close();
    },
  };
}
