// Run: @n8n/json-schema-to-zod 1.16.0. Read: nodes/mcp/ in @n8n/n8n-nodes-langchain.
import type { Schema } from '../json/schema.js';
import { isObject, type JsonObject, own } from '../json/values.js';
import { keep, type Node, propertiesOf, requiredOf, rewrite, UNIONS } from '../json/walk.js';
import { asSchema } from '../synthesis/flatten.js';
import type { Concern, Host } from './host.js';
import { placesOf } from './losses.js';
import { isReached } from './nodes.js';
import { inEachSchema, sdkListing } from './refusals.js';

const MAX_NAME = 64;
const NODE_NAME = 'MCP_Client';
const WALKED = ['properties', 'patternProperties', 'additionalProperties', 'items', ...UNIONS];
const TYPING = ['type', 'enum', 'const', 'not', 'if', ...UNIONS];
const READ = new Set([
  ...WALKED,
  ...TYPING,
  ...`then else required description default nullable format pattern minLength maxLength minItems maxItems minimum
    maximum exclusiveMinimum exclusiveMaximum multipleOf`.split(/\s+/),
]);

const isAbout = (keyword: string) => keyword === 'description' || keyword === 'default';
const isUntyped = (schema: Schema) => TYPING.every((keyword) => schema[keyword] === undefined);

/** A union of one schema is read as that schema. */
function unwrapped(schema: Schema): Schema {
  const union = UNIONS.find((keyword) => Array.isArray(schema[keyword]));
  const [only, another] = union && schema.type === undefined ? (schema[union] as unknown[]) : [];
  if (only === undefined || another !== undefined) return schema;
  return { ...unwrapped(asSchema(only)), ...keep(schema, (keyword, value) => isAbout(keyword) && value !== '') };
}

/** Zod takes a field for optional if it accepts undefined. */
function mayBeAbsent(field: unknown): boolean {
  const schema = asSchema(field);
  if (schema.default !== undefined || isUntyped(schema)) return true;
  if (schema.type === 'object' || schema.type === 'array') return false;
  const [anyOf, oneOf, allOf] = UNIONS.map((keyword) => (Array.isArray(schema[keyword]) ? schema[keyword] : undefined));
  return anyOf?.some(mayBeAbsent) ?? allOf?.every(mayBeAbsent) ?? oneOf?.filter(mayBeAbsent).length === 1;
}

function converted(listed: Schema): Schema {
  const given = unwrapped(listed);
  if (isUntyped(given)) return keep(given, isAbout);
  const schema = keep(given, (keyword) => READ.has(keyword));
  if (schema.required) schema.required = requiredOf(schema).filter((name) => !mayBeAbsent(own(given.properties, name)));
  return schema;
}

/** Anything but a plain object with "properties" is offered as the one field "value". */
const isWrapped = (root: Schema) =>
  !root.properties ||
  root.nullable === true ||
  root.default !== undefined ||
  Object.keys(root.patternProperties ?? {}).length > 0 ||
  UNIONS.some((keyword) => root[keyword] !== undefined);

/** A value as n8n's validator hands it on: defaults filled in, and undeclared keys gone. Unions are left as they are. */
export function parsed(given: unknown, schema: Schema): unknown {
  const value = given === undefined ? schema.default : given;
  if (schema.type === 'array' && Array.isArray(value)) return value.map((item) => parsed(item, asSchema(schema.items)));
  if (schema.type !== 'object' || !isObject(value) || !schema.properties) return value;
  const declared = Object.entries(schema.properties)
    .map(([name, field]) => [name, parsed(own(value, name), asSchema(field))])
    .filter(([, inner]) => inner !== undefined);
  const isOpen = schema.additionalProperties !== undefined || schema.patternProperties !== undefined;
  return { ...(isOpen && value), ...Object.fromEntries(declared) };
}

/** The branches of a "oneOf" are converted only when a call is checked. */
const isReadLate = ({ parent, keyword }: Node): boolean =>
  parent !== undefined && ((keyword === 'oneOf' && Number(parent.schema.oneOf?.length) > 1) || isReadLate(parent));

function compilesWithoutFlags(pattern: string): boolean {
  try {
    return Boolean(new RegExp(pattern));
  } catch {
    return false;
  }
}

export const n8n: Host = {
  title: 'n8n',
  version: '2.41.1',
  isRun: true,
  reads: 'structured',
  refusals: [
    sdkListing,
    {
      effect: 'loses every tool of the server',
      evidence: 'ran',
      advice: 'Write a pattern that JavaScript compiles without the "u" flag.',
      find: inEachSchema((node) => {
        const { pattern, type } = node.schema;
        if (typeof pattern !== 'string' || type !== 'string' || compilesWithoutFlags(pattern)) return false;
        // An enum or a union is read in place of the type, and the pattern with it.
        const isPlain = TYPING.every((keyword) => keyword === 'type' || node.schema[keyword] === undefined);
        return isPlain && isReached(node, WALKED) && !isReadLate(node) && 'has a pattern that it cannot compile';
      }),
    },
  ],
  present({ tool, nodes }) {
    const root = tool.inputSchema;
    const schema = rewrite(root, converted);
    const room = MAX_NAME - tool.name.length - 1;
    const name = room > 0 ? `${NODE_NAME.slice(0, room)}_${tool.name}` : tool.name;
    const references = nodes.filter((node) => node.schema.$ref && isUntyped(node.schema) && isReached(node, WALKED));
    const hasTool = Object.hasOwn(propertiesOf(root), 'tool');
    const takesFields = nodes.some(({ keyword }) => keyword === 'properties');
    const concerns: (Concern | false)[] = [
      isWrapped(root) && {
        message: 'offers the whole input as one field, "value", which the tool does not take.',
        advice: 'Make the root a plain object with "properties", even if that is empty.',
        isMinor: !takesFields,
      },
      references.length > 0 && {
        node: references[0],
        message: `does not follow "$ref", so it shows ${placesOf(references)} with no type, and as optional.`,
        advice: 'Write the definitions out in place.',
      },
      hasTool && {
        field: 'tool',
        message: 'keeps the argument "tool" for itself, so the server never gets it.',
        advice: 'Rename the field.',
      },
    ];
    const inputSchema = isWrapped(root)
      ? { type: 'object', properties: { value: schema }, required: ['value'] }
      : schema;
    return {
      tool: { name, description: tool.description, inputSchema },
      losses: hasTool ? [{ field: 'tool', what: 'its value, on the way back' }] : [],
      concerns: concerns.filter((concern) => concern !== false),
    };
  },
  habits: [
    {
      name: 'defaults',
      does: 'n8n sends every default and removes undeclared keys',
      advice: 'Make each default a value that the tool takes, and declare all of its keys.',
      // What becomes of a wrapped root, or of "tool", is a concern already.
      shape: (args, root) => (isWrapped(root) ? args : (parsed(args, root) as JsonObject)),
    },
  ],
};
