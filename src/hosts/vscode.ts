// Read, never run: toolSchemaNormalizer.ts at 1e35be9c and mcpServer.ts at 0052d689, in microsoft/vscode.
import type { Schema } from '../json/schema.js';
import { isObject } from '../json/values.js';
import { keep, propertiesOf, requiredOf, rewrite, UNIONS } from '../json/walk.js';
import { listOf } from '../text/words.js';
import type { Concern, Host } from './host.js';
import { isReached } from './nodes.js';
import { ITEMLESS, inEachSchema, invalidAs } from './refusals.js';
import { sharedName, tooManyTools } from './server-limits.js';

const MAX_NAME = 64;
const NOT_AT_ROOT = [...UNIONS, 'not', 'if', 'then', 'else'];
const WALKED = [...NOT_AT_ROOT, 'properties', 'patternProperties', 'additionalProperties', 'items', 'contains'];
const NOT_FOR_GPT_4 = `default format pattern minimum maximum multipleOf minLength maxLength minItems maxItems
  minProperties maxProperties contains minContains maxContains uniqueItems patternProperties propertyNames
  unevaluatedItems unevaluatedProperties`.split(/\s+/);

function onlyDeclaredRequired(schema: Schema): Schema {
  const { type, properties, required } = schema;
  if (type !== 'object' || !isObject(properties) || !Array.isArray(required)) return schema;
  return { ...schema, required: required.filter((name) => Object.hasOwn(properties, name)) };
}

/** The prefix has at most 18 characters, its closing "_" included. */
const wholeName = (server: string, tool: string) =>
  `${`mcp_${server.toLowerCase().replace(/[^\w.-]+/g, '_')}`.slice(0, 17)}_${tool.replace(/[^\w-]/g, '_')}`;

const nameIn = (server: string, tool: string) => wholeName(server, tool).slice(0, MAX_NAME);

export const vscode: Host = {
  title: 'VS Code',
  version: 'commit 1e35be9c',
  isRun: false,
  reads: 'structured',
  refusals: [
    {
      effect: 'drops the tool',
      evidence: 'source',
      advice: 'Make the schema valid JSON Schema draft-07.',
      find: (listing) => invalidAs('draft-07', listing),
    },
    {
      effect: 'fails every request',
      evidence: 'source',
      advice: ITEMLESS.advice,
      find: inEachSchema(
        (node, { tool }) =>
          node.schema.type === 'array' &&
          !node.schema.items &&
          tool.inputSchema.type === 'object' &&
          isReached(node, WALKED) &&
          ITEMLESS.what,
      ),
    },
    sharedName('source', nameIn),
    // Newer builds can group the tools instead, so only reports say when this still holds.
    tooManyTools(128, 'reports', 'refuses the request'),
  ],
  present({ tool, server, nodes }) {
    const listed = tool.inputSchema;
    const root = keep(listed.type === 'object' ? listed : { type: 'object' }, (key) => !NOT_AT_ROOT.includes(key));
    const inputSchema = rewrite({ ...root, properties: propertiesOf(root) }, onlyDeclaredRequired);
    const whole = wholeName(server, tool.name);

    const concerns: Concern[] = [];
    const deleted = NOT_AT_ROOT.filter((keyword) => listed[keyword] !== undefined).map((keyword) => `"${keyword}"`);
    const undeclared = requiredOf(listed).filter((name) => !requiredOf(inputSchema).includes(name));
    if (listed.type !== 'object') {
      concerns.push({ message: 'shows the tool with no fields.', advice: 'Give the schema "type": "object".' });
    } else if (deleted.length > 0) {
      concerns.push({
        message: `deletes the ${listOf(deleted)} at the root, with every field and requirement in it.`,
        advice: 'List the fields in one object and explain the alternatives, or make a tool of each.',
      });
    } else if (undeclared.length > 0) {
      concerns.push({
        message: `does not tell the model that ${listOf(undeclared.map((name) => `"${name}"`))} must be sent.`,
        advice: 'Declare each required name in "properties".',
      });
    }

    const forOlderModels = NOT_FOR_GPT_4.filter((key) => nodes.some(({ schema }) => schema[key] !== undefined));
    const losses = [
      whole.length > MAX_NAME && 'the end of its name',
      forOlderModels.length > 0 && `with a GPT-4 model, also every ${listOf(forOlderModels, 8)}`,
    ];
    return {
      tool: { name: whole.slice(0, MAX_NAME), description: tool.description || 'No description provided', inputSchema },
      losses: losses.flatMap((what) => (what ? { what } : [])),
      concerns,
    };
  },
};
