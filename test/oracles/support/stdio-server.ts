// An MCP server that lists the tools in a file.
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const tools = JSON.parse(readFileSync(process.argv[2], 'utf8'));
const serverInfo = { name: 'listing', version: '1' };

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  const greeting = { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo };
  const result = { initialize: greeting, 'tools/list': { tools } }[method];
  const reply = result ? { result } : { error: { code: -32601, message: 'Method not found' } };
  console.log(JSON.stringify({ jsonrpc: '2.0', id, ...reply }));
}
