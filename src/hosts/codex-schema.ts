import { unescape as unescapeUri } from 'node:querystring';
import { hasType, type Schema } from '../json/schema.js';
import { fromPointer, isObject, sortedEntries, valueAt, without } from '../json/values.js';
import { DEFINITIONS, keep, mapInner, nodesOf, rewrite, UNIONS } from '../json/walk.js';
import { asSchema } from '../synthesis/flatten.js';

export const MAX_BYTES = 5000;

export const TYPES: unknown[] = ['string', 'number', 'integer', 'boolean', 'object', 'array', 'null'];
const CONTAINERS = ['properties', 'items', 'additionalProperties', '$ref', ...UNIONS];
const KEPT = new Set([
  ...CONTAINERS,
  ...DEFINITIONS,
  'type',
  'description',
  'enum',
  'minItems',
  'required',
  'encrypted',
]);

/** In the order in which they are tried. */
const CLUES = Object.entries({
  object: ['properties', 'required', 'additionalProperties'],
  array: ['items', 'prefixItems'],
  string: ['enum', 'format'],
  number: ['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf'],
});

const hasAny = (schema: Schema, keywords: readonly string[]) =>
  keywords.some((keyword) => schema[keyword] !== undefined);

/** Undefined when nothing says what the value is. */
function typed(schema: Schema): Schema | undefined {
  const known = [schema.type].flat().filter((type): type is string => TYPES.includes(type));
  if (known.length === 0 && hasAny(schema, ['$ref', ...UNIONS])) return schema;
  const type = known.length > 1 ? known : (known[0] ?? CLUES.find(([, clues]) => hasAny(schema, clues))?.[0]);
  if (type === undefined) return undefined;
  const filled = { ...schema, type };
  if (hasType(filled, 'object') && filled.properties === undefined) filled.properties = {};
  if (hasType(filled, 'array') && filled.items === undefined) filled.items = { type: 'string' };
  return filled;
}

function reduced(given: Schema): Schema {
  const schema = keep(
    typed(given.const === undefined ? given : { ...given, enum: [given.const] }) ?? {},
    (keyword, value) => KEPT.has(keyword) && value !== null && value !== undefined,
  );
  for (const table of DEFINITIONS) if (!isObject(schema[table])) delete schema[table];
  if (isObject(schema.properties)) schema.properties = Object.fromEntries(sortedEntries(schema.properties));
  return mapInner(schema, (inner, keyword) => {
    if (isObject(inner)) return reduced(inner);
    return typeof inner === 'boolean' && keyword !== 'additionalProperties' ? { type: 'string' } : inner;
  });
}

/** The table and the name of the definition that a schema refers to. */
function definitionOf({ $ref }: Schema): string[] | undefined {
  if (typeof $ref !== 'string' || !/^#\/(\$defs|%24defs|definitions)\//.test($ref)) return undefined;
  return fromPointer(unescapeUri($ref)).slice(0, 2);
}

const withoutDefinitions = (root: Schema) => without(without(root, '$defs'), 'definitions') as Schema;

function withUsedDefinitions(root: Schema): Schema {
  const used = new Set<unknown>([withoutDefinitions(root)]);
  for (const part of used) {
    for (const { schema } of isObject(part) ? nodesOf(part) : []) {
      const path = definitionOf(schema);
      if (path) used.add(valueAt(root, path));
    }
  }
  const tables = DEFINITIONS.map((table) => [table, keep(asSchema(root[table]), (_, part) => used.has(part))] as const);
  return { ...withoutDefinitions(root), ...Object.fromEntries(tables.filter(([, kept]) => Object.keys(kept).length)) };
}

/** The schema in the few keywords that Codex has room for, before it is measured. */
export const normalised = (root: Schema): Schema =>
  withUsedDefinitions(reduced({ ...root, properties: root.properties ?? {} }));

export const bytesOf = (value: unknown): number => Buffer.byteLength(JSON.stringify(value));

export const withoutDescriptions = (root: Schema): Schema => rewrite(root, (schema) => without(schema, 'description'));

const CUTS: ((root: Schema) => Schema)[] = [
  withoutDescriptions,
  (root) => rewrite(withoutDefinitions(root), (schema) => (definitionOf(schema) ? {} : schema)),
  (root) => rewrite(root, (schema, depth) => (depth >= 3 && hasAny(schema, CONTAINERS) ? {} : schema)),
  (root) => rewrite(root, (schema) => (hasAny(schema, UNIONS) ? {} : schema)),
];

/** Each cut is made only while the schema is still too large. */
export const compacted = (root: Schema): Schema =>
  CUTS.reduce((schema, cut) => (bytesOf(schema) > MAX_BYTES ? cut(schema) : schema), root);
