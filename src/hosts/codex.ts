// Run: `codex exec`, with a stand-in model. Read: codex-rs/tools/src/json_schema.rs and json_schema/, in openai/codex.
import { createHash } from 'node:crypto';
import { WAIT_SECS } from '../apify/names.js';
import type { Schema } from '../json/schema.js';
import { isObject, without } from '../json/values.js';
import { type Node, nodesOf, propertiesOf } from '../json/walk.js';
import { listOf, plural } from '../text/words.js';
import { bytesOf, compacted, MAX_BYTES, normalised, TYPES, withoutDescriptions } from './codex-schema.js';
import type { Concern, Host, Listing } from './host.js';
import { unstatedKeywords } from './losses.js';
import { inEachSchema } from './refusals.js';

const MAX_NAME = 128;

const isText = (value: unknown) => typeof value === 'string';
const READABLE: Record<string, (value: unknown) => boolean> = {
  type: (value) => [value].flat().every((type) => TYPES.includes(type)),
  items: isObject,
  required: (value) => Array.isArray(value) && value.every(isText),
  description: isText,
  $ref: isText,
  enum: Array.isArray,
  properties: isObject,
  additionalProperties: (value) => isObject(value) || typeof value === 'boolean',
  minItems: (value) => Number.isInteger(value) && Number(value) >= 0,
  anyOf: Array.isArray,
  oneOf: Array.isArray,
  allOf: Array.isArray,
};

const unreadable = inEachSchema(({ schema, literal }: Node) => {
  if (literal) return typeof literal.value !== 'boolean' && 'is no schema';
  if (Array.isArray(schema.items)) return 'has a list of schemas as its "items"';
  const keyword = Object.keys(READABLE).find((key) => schema[key] !== undefined && !READABLE[key]?.(schema[key]));
  return keyword && `has a malformed "${keyword}"`;
});

function largest(root: Schema, size: (field: Schema, name: string) => number): string {
  const sizes = Object.entries(propertiesOf(root)).map(([name, field]) => ({ name, bytes: size(field, name) }));
  const top = sizes.filter(({ bytes }) => bytes > 0).sort((a, b) => b.bytes - a.bytes);
  return listOf(top.slice(0, 3).map(({ name, bytes }) => `"${name}" (${bytes})`)) || 'the root and the definitions';
}

function tooLarge(whole: Schema, { isActor, isFixed }: Listing): Concern {
  const bytes = bytesOf(whole);
  const size = `the schema has ${bytes} bytes, and the limit is ${MAX_BYTES}. Cut ${plural(bytes - MAX_BYTES, 'byte')}`;
  if (bytesOf(withoutDescriptions(whole)) > MAX_BYTES) {
    return {
      message: `drops every description, then any references, deep objects and unions: ${size}. The most bytes are in ${largest(whole, bytesOf)}.`,
      advice: 'Shorten the enums, remove fields or split the tool: it is too large even without its descriptions.',
    };
  }
  // What the Apify server writes is not the author's to cut.
  const longest = largest(whole, (field, name) => {
    if (isActor && name === WAIT_SECS) return 0;
    return bytesOf(field) - bytesOf(isFixed(name) ? without(field, 'description') : withoutDescriptions(field));
  });
  return {
    message: `drops every description of a field: ${size}. The longest descriptions are in ${longest}.`,
    advice: `Shorten the longest descriptions${isActor ? ' and their prefills' : ''}, or move text to the tool's own description, which is kept whole.`,
  };
}

/** The hash stands in for Codex's own, which depends on the user's configuration. */
function nameIn(server: string, given: string): string {
  const name = `mcp__${server}__${given.replace(/\W/g, '_')}`;
  if (name.length <= MAX_NAME) return name;
  return `${name.slice(0, MAX_NAME - 13)}_${createHash('sha256').update(given).digest('hex').slice(0, 12)}`;
}

export const codex: Host = {
  title: 'Codex',
  version: '0.182.0',
  isRun: true,
  reads: 'structured',
  refusals: [
    {
      effect: 'drops the tool',
      evidence: 'ran',
      advice: 'Write valid JSON Schema, with one schema as "items".',
      find(listing) {
        // A tuple is the only valid JSON Schema that Codex cannot read, and it may be in a part that is thrown away.
        if (listing.compiles && !listing.nodes.some(({ schema }) => Array.isArray(schema.items))) return [];
        return unreadable({ ...listing, nodes: nodesOf(normalised(listing.tool.inputSchema)) });
      },
    },
  ],
  present(listing) {
    const { tool, server } = listing;
    const whole = normalised(tool.inputSchema);
    const inputSchema = compacted(whole);
    return {
      tool: { name: nameIn(server, tool.name), description: tool.description, inputSchema },
      concerns: inputSchema === whole ? unstatedKeywords(listing, inputSchema) : [tooLarge(whole, listing)],
    };
  },
};
