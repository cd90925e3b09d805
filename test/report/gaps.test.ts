import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { expect, test } from 'vitest';
import { exitCodeOf } from '../../src/engine/summary.js';
import { live } from '../../src/index.js';
import { render } from './support.js';

test('calls that were asked for and not sent are no tool, and no pass', async () => {
  const server = new McpServer({ name: 'notes', version: '1' });
  for (const name of ['add', 'remove']) server.registerTool(name, { description: name }, () => ({ content: [] }));
  const [transport, theirs] = InMemoryTransport.createLinkedPair();
  await server.connect(theirs);
  const report = await live({ transport }, { call: 'all' });
  expect([report.summary.targets, exitCodeOf(report.summary)]).toEqual([2, 2]);
  expect(await render(report, 'table')).toMatch(
    /^The check of 2 tools was not finished\..*\(the calls\).*\n2 tools, /s,
  );
});
