import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { anyBrokenSchema } from '../hosts/generators.ts';
import { toolsSentByCodex } from './support/codex.ts';
import { asTargets, predictions, SAMPLES, tally } from './support/samples.ts';

const BATCH = 250;

async function compare(sample, targets) {
  const made = await predictions(targets, 'codex');
  for (let start = 0; start < made.length; start += BATCH) {
    const batch = made.slice(start, start + BATCH);
    // Public Actors share names, so each tool is found again by its description.
    const tools = batch.map(({ tool }, n) => ({ ...tool, name: `t${n}`, description: `${n}` }));
    const sent = await toolsSentByCodex(tools, 'server');
    for (const [n, { tool, view }] of batch.entries()) {
      const parameters = sent.find(({ description }) => description === `${n}`)?.parameters;
      expect.soft(view.tool?.inputSchema, JSON.stringify(tool.inputSchema).slice(0, 1500)).toEqual(parameters);
    }
  }
  tally('codex', sample, made);
  return made;
}

test.each(SAMPLES)('Codex sends the predicted schema for %s', async (sample, targets) => {
  await compare(sample, await targets());
});

test('Codex drops the malformed schemas that the profile says, and no others', async () => {
  await compare('malformed schemas', asTargets(await fc.sample(anyBrokenSchema, { numRuns: 500 })));
});

test('descriptions last to exactly 5,000 bytes', async () => {
  const sized = (bytes) => ({
    type: 'object',
    properties: { a: { type: 'string', description: 'x'.repeat(bytes - 71) } },
  });
  const made = await compare('the limit', asTargets([sized(5000), sized(5001)]));
  expect(made.map(({ view }) => view.verdict)).toEqual(['passes', 'hides']);
});

test('names and descriptions', async () => {
  const [target] = asTargets([{ type: 'object' }]);
  const named = (name) => ({ ...target, tool: { ...target.tool, name, description: 'd'.repeat(20_000) } });
  const made = await predictions(['a-b.c d', 'm'.repeat(115), 'n'.repeat(116)].map(named), 'codex');
  const sent = await toolsSentByCodex(
    made.map(({ tool }) => tool),
    'server',
  );
  const withoutHash = (name) => name.replace(/_[\da-f]{12}$/, '_hash');
  expect(made.map(({ view }) => [withoutHash(view.tool.name), view.tool.description])).toEqual(
    sent.map(({ name, description }) => [withoutHash(`mcp__server__${name}`), description]),
  );
});
