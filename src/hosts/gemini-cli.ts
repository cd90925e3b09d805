// Run: discoverTools of @google/gemini-cli-core. Read: tools/mcp-client.ts, mcp-tool.ts and tools.ts in its source.
import type { Schema } from '../json/schema.js';
import { propertiesOf, rewrite } from '../json/walk.js';
import type { Host } from './host.js';
import { sdkListing } from './refusals.js';
import { sharedName, tooManyTools } from './server-limits.js';

const WAIT = 'wait_for_previous';
const MAX_NAME = 63;

/** The host's own text is of about this length. */
const WAIT_FIELD: Schema = {
  type: 'boolean',
  description:
    "(Gemini CLI's own field. In about forty words, it tells the model to set this to true when the call depends on earlier calls of the same turn and must wait for them, and otherwise to leave it out so that they run together.)",
};

function nullable(schema: Schema): Schema {
  const { type } = schema;
  if (!Array.isArray(type) || type.length !== 2 || !type.includes('null')) return schema;
  return { ...schema, type: type.find((name) => name !== 'null') ?? 'null', nullable: true };
}

const wholeName = (server: string, tool: string) => `mcp_${server}_${tool}`.replace(/[^\w.:-]/g, '_');

function nameIn(server: string, tool: string): string {
  const whole = wholeName(server, tool);
  return whole.length > MAX_NAME ? `${whole.slice(0, 30)}...${whole.slice(-30)}` : whole;
}

export const geminiCli: Host = {
  title: 'Gemini CLI',
  version: '0.61.0',
  isRun: true,
  reads: 'text',
  refusals: [
    sdkListing,
    {
      // The release of Zod that it pins takes an object with such a key for no plain object.
      effect: 'loses every tool of the server',
      evidence: 'ran',
      advice: 'Rename the field.',
      find: ({ tool }) =>
        Object.hasOwn(propertiesOf(tool.inputSchema), 'constructor')
          ? [{ what: 'it cannot read a field named "constructor"', path: ['properties', 'constructor'] }]
          : [],
    },
    {
      effect: 'never gets the tool',
      evidence: 'source',
      advice: 'List every tool on one page.',
      find: ({ tool, toolNames, firstPage }) =>
        firstPage !== undefined && toolNames.indexOf(tool.name) >= firstPage
          ? [{ what: 'it reads only the first page of the listing' }]
          : [],
    },
    sharedName('ran', nameIn),
    tooManyTools(512, 'docs', 'has its requests refused'),
  ],
  present({ tool, server }) {
    const [whole, name] = [wholeName(server, tool.name), nameIn(server, tool.name)];
    const schema = rewrite(tool.inputSchema, nullable);
    const properties = propertiesOf(schema);
    const isTaken = Object.hasOwn(properties, WAIT);
    return {
      tool: {
        name,
        description: tool.description,
        inputSchema: { ...schema, properties: { ...properties, [WAIT]: WAIT_FIELD } },
      },
      losses: [
        ...(name === whole ? [] : [{ what: 'the middle of its name' }]),
        ...(isTaken ? [{ field: WAIT, what: 'the whole field' }] : []),
      ],
      concerns: isTaken
        ? [{ field: WAIT, message: `replaces "${WAIT}" with its own field.`, advice: 'Rename the field.' }]
        : [],
    };
  },
  habits: [
    {
      name: 'extra-argument',
      does: `Gemini CLI offers the model "${WAIT}" and passes it on`,
      advice: 'Ignore arguments that the tool does not know, rather than refuse them.',
      shape: (args) => ({ ...args, [WAIT]: true }),
    },
  ],
};
