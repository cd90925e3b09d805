// Records the pinned Apify MCP server's fixed wording and sub-schemas from its replies about marker Actors.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { z } from 'zod';
import type { ServerData } from '../src/apify/server-data.js';
import type { Schema, Tool } from '../src/json/schema.js';
import { startLoopbackApi } from '../src/run/loopback-api.js';
import { connectRealServer } from '../src/run/real-server.js';
import { writeGenerated } from './generated.js';

const MARK = '§';
const NAME = 'marker/actor';
const LIST_EDITORS = ['requestListSources', 'pseudoUrls', 'globs', 'keyValue', 'resourcePicker'];
const FAVOURITES = ['apify/rag-web-browser', 'apify/web-fetch'];
const FAVOURITE_FIELDS = ['query', 'maxResults', 'outputFormats', 'url'];

const field = (extra?: Schema): Schema => ({ title: '', description: MARK, type: 'string', ...extra });
const longEnum = ['x'.repeat(3000)];
const properties = {
  required: field(),
  long: field({ description: `${MARK}. ${'x'.repeat(600)}` }),
  example: field({ prefill: 'x' }),
  longEnum: field({ enum: longEnum }),
  sampledEnum: field({ enum: [...longEnum, MARK] }),
  proxy: field({ type: 'object', editor: 'proxy' }),
  ...Object.fromEntries(LIST_EDITORS.map((editor) => [editor, field({ type: 'array', editor })])),
  ...Object.fromEntries(FAVOURITE_FIELDS.map((name) => [name, field()])),
};
const schema = { type: 'object', properties, required: ['required'] };

const names = [NAME, ...FAVOURITES];
const api = await startLoopbackApi(names.map((name) => ({ name, description: MARK, schema })));
const [clientSide, serverSide] = InMemoryTransport.createLinkedPair();
const realServer = await connectRealServer(api.url, names, serverSide);
const client = new Client({ name: 'firstcall-build', version: '1' });
await client.connect(clientSide);
const { tools } = await client.request({ method: 'tools/list' }, z.custom<{ tools: Tool[] }>());

function toolOf(actor: string): Tool {
  const found = tools.find(({ title }) => title === actor);
  assert(found, `the server did not list ${actor}`);
  return found;
}

function around(text: unknown, variable: string): [string, string] {
  const [before, after, ...more] = String(text).split(variable);
  assert(before !== undefined && after !== undefined && more.length === 0, `expected "${variable}" once in: ${text}`);
  return [before, after];
}

const tool = toolOf(NAME);
const listed = (name: string, from = tool): Schema => from.inputSchema.properties?.[name] ?? {};
const refusal = await client.callTool({ name: tool.name }).then(String, (error: Error) => error.message);
const enumDroppedNote = around(listed('longEnum').description, MARK)[1];

function favourite(actor: string): ServerData['favourites'][string] {
  const special = toolOf(actor);
  const kept = Object.keys(properties).filter((name) => listed(name, special).type);
  return {
    descriptionSuffix: around(special.description, MARK)[1],
    onlyFields: kept.length < Object.keys(properties).length ? kept : undefined,
    urlSuffix: listed('url', special).description?.slice(MARK.length),
  };
}

const data: ServerData = {
  version: JSON.parse(readFileSync('node_modules/@apify/actors-mcp-server/package.json', 'utf8')).version,
  toolDescription: around(around(tool.description, MARK)[0], NAME),
  schemaId: around(tool.inputSchema.$id, tool.name),
  missingArguments: around(refusal.replace(/^(MCP error -\d+: )+/, '').split('\n')[0], tool.name),
  requiredMarker: around(listed('required').description, MARK)[0],
  truncationMarker: around(listed('long').description, `${MARK}.`)[1],
  examplesLabel: around(around(listed('example').description, MARK)[1], '"x"')[0],
  enumDroppedNote,
  enumSamples: around(around(listed('sampledEnum').description, enumDroppedNote)[1], MARK),
  waitSecs: listed('waitSecs'),
  proxy: { properties: listed('proxy').properties, required: listed('proxy').required },
  itemsByEditor: Object.fromEntries(LIST_EDITORS.map((editor) => [editor, listed(editor).items ?? {}])),
  toolConstants: { outputSchema: tool.outputSchema, annotations: tool.annotations, execution: tool.execution },
  favourites: Object.fromEntries(FAVOURITES.map((actor) => [actor, favourite(actor)])),
};

writeGenerated(
  'server.ts',
  `import type { ServerData } from '../apify/server-data.js';\n\nexport const server: ServerData = ${JSON.stringify(data, null, 1)};\n`,
);
await client.close();
await realServer.close();
await api.close();
