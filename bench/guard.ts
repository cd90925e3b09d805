// What a guard adds to a call: the whole round trip through an MCP client, with a run that takes no time.
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { createGuard } from '../src/index.js';
import { median, timed } from './timing.js';

const record = { recordType: 'salaryBenchmark', salaryMedian: 52_000, salaryCurrency: 'GBP', salaryPeriod: 'year' };
const guard = await createGuard('examples/salary-policy.json', {
  run: ({ input }) => ({
    status: 'SUCCEEDED',
    records: Array(10).fill({ ...record, title: input.roles, country: input.country }),
  }),
});
const [near, far] = InMemoryTransport.createLinkedPair();
const client = new Client({ name: 'bench', version: '1' });
await Promise.all([guard.connect(far), client.connect(near)]);

async function call(number: number): Promise<void> {
  const result = await client.callTool({
    name: 'salary_benchmark',
    arguments: { roles: `role ${number}`, country: 'GB' },
  });
  if (result.isError) throw new Error(JSON.stringify(result));
}

const alone = [];
for (let number = 0; number < 500; number++) alone.push(await timed(() => call(number)));
const together = await timed(() => Promise.all(Array.from({ length: 100 }, (_, number) => call(number))));
console.table({
  'one call, median ms': Number(median(alone).toFixed(2)),
  '100 at once, ms for each': Number((together / 100).toFixed(2)),
});
await client.close();
