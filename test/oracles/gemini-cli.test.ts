import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import * as fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { anyBrokenSchema } from '../hosts/generators.ts';
import { asTargets, predictions, SAMPLES, tally } from './support/samples.ts';

// Telemetry starts only with a full configuration, which is never made here.
process.env.GEMINI_TELEMETRY_ENABLED = 'false';
const core = await import('@google/gemini-cli-core');
const fromCore = createRequire(createRequire(import.meta.url).resolve('@google/gemini-cli-core'));
const { ListToolsResultSchema } = await import(pathToFileURL(fromCore.resolve('@modelcontextprotocol/sdk/types.js')));
vi.spyOn(core.debugLogger, 'warn').mockImplementation(() => {});

/** The tool as Gemini CLI discovers it, through its own SDK's reading of the reply. */
async function discovered(tool, server, received = []) {
  const client = {
    getServerCapabilities: () => ({ tools: {} }),
    listTools: async () => ListToolsResultSchema.parse({ tools: [structuredClone(tool)] }),
    callTool: async (call) => received.push(call.arguments) && { content: [] },
  };
  const config = { emitMcpDiagnostic() {}, isTrustedFolder: () => true };
  try {
    return (await core.discoverTools(server, {}, client, config, { subscribe() {}, publish() {} }))[0];
  } catch (error) {
    if (error.name !== 'ZodError') throw error;
  }
}

test.each([
  ...SAMPLES,
  ['malformed schemas', async () => asTargets(await fc.sample(anyBrokenSchema, { numRuns: 500 }))],
])('Gemini CLI declares the predicted tool for %s', async (sample, targets) => {
  const made = await predictions(await targets(), 'gemini-cli');
  for (const { tool, view, report } of made) {
    const declared = (await discovered(tool, report.kind === 'actor' ? 'apify' : 'server'))?.schema;
    const { name, description, parametersJsonSchema: inputSchema } = declared ?? {};
    // The profile gives the added field a text of its own.
    if (declared) inputSchema.properties.wait_for_previous.description = expect.any(String);
    expect.soft(view.tool, JSON.stringify(tool.inputSchema)).toEqual(declared && { name, description, inputSchema });
  }
  tally('gemini-cli', sample, made);
});

test('the added argument reaches the server', async () => {
  const schema = { type: 'object', properties: { q: { type: 'string' } }, required: ['q'] };
  const [{ tool, report }] = await predictions(asTargets([schema]), 'gemini-cli');
  const { arguments: args } = report.calls.find(({ id }) => id === 'host:gemini-cli:extra-argument');
  const received = [];
  await (await discovered(tool, 'server', received)).build(args).execute({ abortSignal: new AbortController().signal });
  expect(received).toEqual([{ q: args.q, wait_for_previous: true }]);
});
