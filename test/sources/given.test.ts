import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { actorFromSchema, check, UserError } from '../../src/index.js';
import { errorsOf, findingsOf } from '../support/checking.js';
import { inputSchema } from '../support/fixtures.js';

const toolWith = (property, more = {}) => ({
  name: 'pick',
  description: 'Picks one.',
  inputSchema: { type: 'object', properties: { choice: property }, required: ['choice'] },
  ...more,
});

test("the SDK's listTools() is read as tools, whole or as its array", async () => {
  const server = new McpServer({ name: 'shop', version: '1' });
  server.registerTool('search', { description: 'Searches.', inputSchema: { q: z.string() } }, () => ({ content: [] }));
  const client = new Client({ name: 'test', version: '1' });
  const [near, far] = InMemoryTransport.createLinkedPair();
  await Promise.all([server.connect(far), client.connect(near)]);
  const listed = await client.listTools();
  await client.close();
  for (const given of [listed, listed.tools, new Set(listed.tools)])
    expect((await check(given)).targets).toMatchObject([{ kind: 'tool', name: 'search', fields: [{ name: 'q' }] }]);
  expect((await check({ ...listed, nextCursor: 'more' })).summary.undetermined).toBe(1);
});

test('a listed tool with no schema does not pass for an Actor', async () => {
  const [report] = (await check(JSON.parse('[{"name": "bare"}]'))).targets;
  expect(errorsOf(report)).toMatchObject([{ message: 'The inputSchema is missing.' }]);
});

test.each(['"examples"', '["examples"]', '{}', 'null'])('%s is refused in words', async (given) => {
  await expect(check(JSON.parse(given))).rejects.toThrow(UserError);
});

test('an outputSchema needs an object at its root', async () => {
  const [report] = (await check([toolWith({ type: 'string' }, { outputSchema: { properties: {} } })])).targets;
  expect(errorsOf(report)).toMatchObject([
    { rule: 'invalid-schema', data: { code: 'root-type', key: 'outputSchema' } },
  ]);
});

test('a oneOf of 2,500 constants is valid', async () => {
  const oneOf = Array.from({ length: 2500 }, (_, at) => ({ const: `c${at}`, title: `Choice ${at}` }));
  const { summary, targets } = await check([toolWith({ oneOf })]);
  expect(summary).toMatchObject({ errors: 0, undetermined: 0 });
  expect(targets[0].calls.find(({ id }) => id === 'minimal').arguments).toEqual({ choice: 'c0' });
});

test('a valid schema that is too large is "could not tell"', async () => {
  const oneOf = Array.from({ length: 6000 }, (_, at) => ({ type: 'integer', minimum: at, maximum: at }));
  const [report] = (await check([toolWith({ oneOf })])).targets;
  expect([report.doubt?.code, errorsOf(report)]).toEqual(['schema-too-large', []]);
});

test.each([
  ['a slip', ['city-wether'], ['me/city-weather']],
  ['another owner', ['you/city-weather'], ['me/city-weather']],
  ['other separators', ['city_weather'], ['me/city-weather']],
  ['a name that exists', ['scraper-v1'], []],
  ['an Actor that this command leaves out', ['port-weather'], []],
  ['a sibling of one that has its own entry', ['city-weather', 'city-weather2'], []],
])('a config target that is %s', async (_, entries, meant) => {
  const actors = ['city-weather', 'scraper-v1', 'scraper-v2'].map((name) =>
    actorFromSchema(inputSchema({}), { name: `me/${name}` }),
  );
  const { targets } = await check(actors, {
    config: { targets: Object.fromEntries(entries.map((name) => [name, {}])) },
  });
  const messages = targets.flatMap((target) => findingsOf(target, 'config-mismatch')).map(({ message }) => message);
  expect(messages).toEqual(meant.map((name) => expect.stringContaining(`no such target. Did you mean "${name}"?`)));
});
