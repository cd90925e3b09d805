// Listing and checking server-everything, beside the MCP Inspector CLI's tools/list.
import { realpathSync } from 'node:fs';
import { binary, CLI, node, nodeIn, sideBySide } from './timing.js';

const server = [process.execPath, realpathSync(binary('mcp-server-everything'))];
const times = await sideBySide(9, {
  // It starts only in a folder whose parent has a package.json.
  inspector: () => nodeIn('bench', binary('mcp-inspector-cli'), '--cli', ...server, '--method', 'tools/list'),
  live: () => node(CLI, 'live', '--', ...server),
  'the server alone': () => node(...server.slice(1)),
});
console.table({ ...times, 'live / inspector': Number((times.live / times.inspector).toFixed(2)) });
