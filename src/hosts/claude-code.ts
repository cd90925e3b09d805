// Read, never run: a copy of https://code.claude.com/docs/en/mcp. That it reads only the structured part is from reports.
import type { Schema } from '../json/schema.js';
import { without } from '../json/values.js';
import { propertiesOf } from '../json/walk.js';
import { flatten } from '../synthesis/flatten.js';
import { plural } from '../text/words.js';
import type { Concern, Host } from './host.js';
import { invalidAs } from './refusals.js';
import { longName } from './server-limits.js';

const FIELD_NAME = /^[\w.-]{1,64}$/;
const MAX_DESCRIPTION = 4096;

const nameIn = (server: string, tool: string) => `mcp__${server}__${tool}`;

/** One object with the fields of every branch of a root union. */
function merged(root: Schema): Schema {
  if (!root.anyOf && !root.oneOf && !root.allOf) return root;
  const flat = flatten(root, root);
  const branches = [flat.anyOf, flat.oneOf].flat().map((branch) => propertiesOf(flatten(branch, root)));
  const properties = Object.fromEntries([...branches, propertiesOf(flat)].flatMap(Object.entries));
  return { ...without(without(flat, 'anyOf'), 'oneOf'), type: 'object', properties };
}

export const claudeCode: Host = {
  title: 'Claude Code',
  version: '2.1.300',
  isRun: false,
  reads: 'structured',
  refusals: [
    {
      effect: 'drops the tool',
      evidence: 'docs',
      advice: 'Rename the field, with 1 to 64 of the letters A to Z, digits, "_", "." and "-".',
      find: ({ tool }) =>
        Object.keys(propertiesOf(merged(tool.inputSchema)))
          .filter((name) => !FIELD_NAME.test(name))
          .map((name) => ({ what: `"${name}" is not a field name that it allows`, path: ['properties', name] })),
    },
    {
      effect: 'drops the tool',
      evidence: 'docs',
      advice: 'Make the schema valid JSON Schema 2020-12, or declare its dialect in "$schema".',
      find(listing) {
        const { $schema } = listing.tool.inputSchema;
        return typeof $schema === 'string' && !$schema.includes('2020-12') ? [] : invalidAs('2020-12', listing);
      },
    },
    longName(128, 'docs', nameIn),
  ],
  present({ tool: { name, description = '', inputSchema }, server }) {
    const excess = description.length - MAX_DESCRIPTION;
    const concerns: Concern[] = [];
    if (excess > 0) {
      concerns.push({
        message: `cuts the last ${plural(excess, 'character')} of the tool's description, unless it finds the tool by search.`,
        advice: "Put what an agent must know in the first 4,096 characters of the tool's description.",
      });
    }
    if (inputSchema.anyOf || inputSchema.oneOf) {
      concerns.push({
        message: 'merges the union at the root into one object, and keeps which fields go together only as text.',
        advice: 'List the fields in one object and explain the alternatives, or make a tool of each.',
      });
    }
    return {
      tool: {
        name: nameIn(server, name),
        description: description.slice(0, MAX_DESCRIPTION),
        inputSchema: merged(inputSchema),
      },
      losses: excess > 0 ? [{ what: `the last ${plural(excess, 'character')} of the description` }] : [],
      concerns,
    };
  },
};
