// Run: toStrictJsonSchema of the openai package. Read: the limits in OpenAI's guide to structured outputs.
import { hasType, type Schema } from '../json/schema.js';
import { isObject, type JsonObject, mapValues, own, without } from '../json/values.js';
import { asSchema, flatten } from '../synthesis/flatten.js';
import type { Host } from './host.js';
import { placesOf } from './losses.js';
import { fieldOf, propertiesOf, requiredOf, rewrite } from './nodes.js';
import { isObjectSchema, strictRefusals } from './strict-refusals.js';

const BLANKS: JsonObject = { string: '', integer: 0, number: 0, boolean: false, array: [], object: {} };

/** How the guide says to write an optional field. */
export function orNull(field: Schema): Schema {
  if (field.anyOf?.some((branch) => branch.type === 'null')) return field;
  if (field.type === undefined || 'const' in field || field.anyOf) return { anyOf: [field, { type: 'null' }] };
  const choices = Array.isArray(field.enum) && { enum: [...new Set([...field.enum, null])] };
  return { ...field, type: hasType(field, 'null') ? field.type : [field.type, 'null'].flat(), ...choices };
}

function strict(given: Schema, root: Schema): Schema {
  const flat = given.allOf || given === root ? flatten(given, root) : given;
  const schema: Schema = flat.default === null ? without(flat, 'default') : flat;
  if (!isObjectSchema(schema) || schema.anyOf) return schema;
  if (!isObject(schema.properties)) return { ...schema, additionalProperties: false };
  const required = new Set(requiredOf(schema));
  const properties = mapValues(schema.properties, (field, name) => (required.has(name) ? field : orNull(field)));
  return { ...schema, properties, required: Object.keys(properties), additionalProperties: false };
}

/** The arguments, with a value for each optional field that they leave out. */
const filledWith = (valueFor: (field: Schema) => unknown) => (args: JsonObject, root: Schema) => ({
  ...mapValues(propertiesOf(flatten(root, root)), (field) => valueFor(flatten(field, root))),
  ...args,
});

/** What a model writes when it must give a value and has none in mind. */
function idleValue(field: Schema): unknown {
  if (field.default !== undefined) return field.default;
  if (hasType(field, 'null') || field.type === undefined) return null;
  if (field.enum) return field.enum[0];
  if (hasType(field, 'object')) {
    const needed = requiredOf(field).map((name) => [name, idleValue(asSchema(own(field.properties, name)))]);
    return Object.fromEntries(needed);
  }
  return field.minimum ?? own(BLANKS, [field.type].flat()[0] ?? '') ?? null;
}

export const openaiStrict: Host = {
  title: 'OpenAI strict mode',
  version: 'openai 7.83.0',
  reads: 'text',
  refusals: strictRefusals,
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
      message: `closes every object, so the model can put nothing in ${placesOf(authors)}.`,
      advice: 'Declare the keys in "properties", or take a list of keys and values.',
    };
    // Past this depth an "allOf" refers to itself, and merging it would never end.
    const inputSchema = rewrite(root, (schema, depth) => (depth > 24 ? schema : strict(schema, root)));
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
      advice: 'Take null for "not given", or have the client remove nulls, as the OpenAI Agents SDK does.',
      shape: filledWith(() => null),
    },
    {
      name: 'filled',
      does: 'In OpenAI strict mode with no nulls on offer, a model fills each field with its default or a blank',
      advice: 'Give each such field a default, or take a blank for "not given".',
      shape: filledWith(idleValue),
    },
  ],
};
