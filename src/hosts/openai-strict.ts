// Run: toStrictJsonSchema of the openai package. Read: the limits in OpenAI's guide to structured outputs.
import { hasType, type Schema } from '../json/schema.js';
import { isObject, mapValues, without } from '../json/values.js';
import { propertiesOf, requiredOf, rewrite } from '../json/walk.js';
import { flatten } from '../synthesis/flatten.js';
import type { Host } from './host.js';
import { placesOf } from './losses.js';
import { fieldOf, hasNullBranch } from './nodes.js';
import { tooManyTools } from './server-limits.js';
import { filledWith, idleValue } from './strict-calls.js';
import { isObjectSchema, strictRefusals } from './strict-refusals.js';

/** How the guide says to write an optional field. */
export function orNull(field: Schema): Schema {
  if (hasNullBranch(field)) return field;
  if (field.type === undefined || 'const' in field || field.anyOf) return { anyOf: [field, { type: 'null' }] };
  const choices = Array.isArray(field.enum) && { enum: [...new Set([...field.enum, null])] };
  return { ...field, type: hasType(field, 'null') ? field.type : [field.type, 'null'].flat(), ...choices };
}

/** An "allOf" as one schema. A part that is closed shuts out the fields of the others. */
function intersected(schema: Schema, root: Schema): Schema {
  const flat = flatten(schema, root);
  const parts = [schema, ...[schema.allOf].flat().map((branch) => flatten(branch, root))];
  const closed = parts.filter((part) => part.additionalProperties === false).map(propertiesOf);
  if (!flat.properties) return flat;
  const allowed = Object.entries(flat.properties).filter(([name]) => closed.every((part) => Object.hasOwn(part, name)));
  return { ...flat, properties: Object.fromEntries(allowed) };
}

function strict(given: Schema, root: Schema): Schema {
  const flat = given.allOf ? intersected(given, root) : given === root ? flatten(given, root) : given;
  const schema: Schema = flat.default === null ? without(flat, 'default') : flat;
  if (!isObjectSchema(schema) || schema.anyOf) return schema;
  if (!isObject(schema.properties)) return { ...schema, additionalProperties: false };
  const required = new Set(requiredOf(schema));
  const properties = mapValues(schema.properties, (field, name) => (required.has(name) ? field : orNull(field)));
  return { ...schema, properties, required: Object.keys(properties), additionalProperties: false };
}

export const openaiStrict: Host = {
  title: 'OpenAI strict mode',
  version: 'SDK 7.83.0',
  isRun: true,
  reads: 'text',
  refusals: [...strictRefusals, tooManyTools(128, 'reports', 'refuses the request')],
  present({ tool: { name, description, inputSchema: root }, nodes, isFixed }) {
    const keyless = nodes.filter(
      ({ schema, parent, keyword }) =>
        parent &&
        keyword !== 'allOf' &&
        hasType(schema, 'object') &&
        schema.additionalProperties !== false &&
        !(schema.anyOf ?? schema.allOf) &&
        Object.keys(propertiesOf(schema)).length === 0,
    );
    const authors = keyless.filter((node) => !isFixed(fieldOf(node) ?? ''));
    const closed = {
      node: authors[0],
      message: `closes every object, so the model can put nothing in ${placesOf(authors)}.`,
      advice: 'Declare the keys in "properties", or the type of a list\'s "items", or take a list of keys and values.',
    };
    // An "allOf" can refer to itself, and merging it would then never end.
    let merges = 0;
    const inputSchema = rewrite(root, (schema, depth) =>
      schema.allOf && (depth > 24 || ++merges > 200) ? schema : strict(schema, root),
    );
    return {
      tool: { name, description, inputSchema },
      losses: keyless.map((node) => ({ field: fieldOf(node), what: `any key in ${placesOf([node])}` })),
      concerns: authors.length > 0 ? [closed] : [],
    };
  },
  habits: [
    {
      name: 'nulls',
      does: 'In OpenAI strict mode a model sends null for each field that it would leave out',
      advice:
        'Have the client remove nulls, as the OpenAI Agents SDK does. A server of your own can take null for "not given".',
      isBeyondActors: true,
      shape: filledWith(() => null),
    },
    {
      name: 'filled',
      does: 'In OpenAI strict mode with no nulls on offer, a model fills each field with its default or a blank',
      advice: 'Give each such field a default, or take a blank for "not given".',
      obeysListing: true,
      shape: filledWith(idleValue),
    },
  ],
};
