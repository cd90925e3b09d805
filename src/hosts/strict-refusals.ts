import { isDeepStrictEqual } from 'node:util';
import { hasType, type Schema } from '../json/schema.js';
import { isObject, own } from '../json/values.js';
import { type Node, propertiesOf, requiredOf } from '../json/walk.js';
import { flatten } from '../synthesis/flatten.js';
import { quote } from '../text/words.js';
import type { Evidence, Fault, Listing, Refusal } from './host.js';
import { ITEMLESS, inEachSchema } from './refusals.js';

const words = (text: string) => new Set(text.split(/\s+/));

const UNSUPPORTED = words(`oneOf not if then else prefixItems additionalItems unevaluatedItems uniqueItems contains
  minContains maxContains patternProperties propertyNames unevaluatedProperties minProperties maxProperties dependencies
  dependentRequired dependentSchemas contentEncoding contentMediaType contentSchema $anchor $dynamicAnchor $dynamicRef
  $recursiveAnchor $recursiveRef`);
const ANNOTATIONS = words(
  'title description default examples readOnly writeOnly $comment $defs definitions $schema $id',
);
const MERGED = words('type properties required additionalProperties');
const FORMATS = words('date-time time date duration email hostname ipv4 ipv6 uuid');
const LOOKAROUND = /(?<!\\)\(\?<?[=!]/;

export const isObjectSchema = (schema: Schema): boolean =>
  schema.type === undefined
    ? (schema.properties ?? schema.required ?? schema.additionalProperties) !== undefined
    : hasType(schema, 'object');

const siblingOf = (schema: Schema, keyword: string) =>
  Object.keys(schema).find((key) => key !== keyword && !ANNOTATIONS.has(key));

/** One branch is inlined, and objects that agree with each other are merged. */
function isMergeable(schema: Schema, root: Schema): boolean {
  const { allOf, ...rest } = schema;
  if (!Array.isArray(allOf)) return false;
  const branches = allOf.filter(
    (branch, at) => isObject(branch) && !allOf.slice(0, at).some((other) => isDeepStrictEqual(other, branch)),
  );
  if (branches.length <= 1 && !siblingOf(schema, 'allOf')) return true;
  const parts = [rest, ...branches.map((branch) => flatten(branch, root))].filter((part) => siblingOf(part, ''));
  const isPlain = (part: Schema) => Object.keys(part).every((key) => MERGED.has(key) || ANNOTATIONS.has(key));
  if (!parts.every((part) => isObjectSchema(part) && isPlain(part))) return false;
  const closed = parts.filter((part) => part.additionalProperties === false);
  const isAllowed = (name: string) => closed.every((part) => Object.hasOwn(propertiesOf(part), name));
  const agrees = ([name, field]: [string, Schema]) =>
    !isAllowed(name) || parts.every((part) => isDeepStrictEqual(own(propertiesOf(part), name) ?? field, field));
  return parts.every((part) => requiredOf(part).every(isAllowed) && Object.entries(propertiesOf(part)).every(agrees));
}

function unsupported({ schema, parent, keyword, literal }: Node, { tool }: Listing): string | undefined {
  if (literal) {
    const isHarmless = keyword === 'additionalProperties' || literal.value === (keyword === 'allOf');
    return isHarmless && !['items', 'properties'].includes(keyword ?? '') ? undefined : `is ${quote(literal.value)}`;
  }
  for (const key in schema) {
    const value = schema[key];
    if (UNSUPPORTED.has(key) || (key === '$id' && parent)) return `uses "${key}"`;
    if (key === 'items' && Array.isArray(value)) return 'has a list of schemas as its "items"';
    if (key === '$ref' && !String(value).startsWith('#')) return 'refers to another document';
    if (key === '$ref' && siblingOf(schema, key)) return `has "${siblingOf(schema, key)}" beside its "$ref"`;
    if (key === 'allOf' && !isMergeable(schema, tool.inputSchema)) return 'has an "allOf" that cannot be merged';
    if (key !== 'anyOf') continue;
    const hasOwnFields = Object.keys(propertiesOf(schema)).length + requiredOf(schema).length > 0;
    if (hasOwnFields || (!parent && Array.isArray(value) && value.length > 1)) return 'is an object with an "anyOf"';
  }
  return undefined;
}

function undeclared(node: Node, { tool }: Listing): string | undefined {
  const { schema, keyword } = node;
  if (!Array.isArray(schema.required) || keyword === 'allOf' || !isObjectSchema(schema)) return undefined;
  const properties = propertiesOf(flatten(schema, tool.inputSchema));
  const name = requiredOf(schema).find((required) => !Object.hasOwn(properties, required));
  return name === undefined ? undefined : `requires "${name}" and does not declare it`;
}

const levelOf = ({ parent, keyword }: Node): number =>
  parent ? levelOf(parent) + Number(keyword === 'properties') : 0;

function pastLimits({ nodes }: Listing): Fault[] {
  const counts = { properties: 0, values: 0, characters: 0 };
  for (const node of nodes) {
    if (typeof node.key === 'string') counts.characters += node.key.length;
    if (node.keyword === 'properties') counts.properties++;
    if (node.keyword === 'properties' && levelOf(node) > 10) return [{ node, what: 'is more than 10 levels deep' }];
    const values = node.schema.enum;
    if (!Array.isArray(values)) continue;
    const characters = values.reduce<number>((sum, value) => sum + (typeof value === 'string' ? value.length : 0), 0);
    if (values.length > 250 && characters > 15_000)
      return [{ node, what: `has an enum of ${characters} characters, and with over 250 values the limit is 15000` }];
    counts.values += values.length;
    counts.characters += characters;
  }
  const over = (count: number, things: string, most: number) =>
    count > most ? [{ what: `the schema has ${count} ${things}, and the limit is ${most}` }] : [];
  return [
    ...over(counts.properties, 'properties', 5000),
    ...over(counts.values, 'enum values', 1000),
    ...over(counts.characters, 'characters of names and enum values', 120_000),
  ];
}

const refusal = (evidence: Evidence, advice: string, find: Refusal['find']): Refusal => ({
  effect: 'refuses the tool',
  evidence,
  advice,
  find,
});

export const strictRefusals: Refusal[] = [
  refusal('source', 'Name the tool with at most 64 letters, digits, "_" and "-".', ({ tool: { name }, isActor }) =>
    // Apify publishes an Actor only under a name that makes a valid one.
    isActor || /^[\w-]{1,64}$/.test(name) ? [] : [{ what: `${quote(name)} is not a tool name that it allows` }],
  ),
  refusal('ran', 'Give the schema "type": "object".', ({ tool: { inputSchema } }) =>
    flatten(inputSchema, inputSchema).type === 'object' ? [] : [{ what: 'the schema is not of "type": "object"' }],
  ),
  refusal(
    'ran',
    ITEMLESS.advice,
    inEachSchema((node) => ITEMLESS.applies(node) && !node.schema.anyOf && ITEMLESS.what),
  ),
  refusal('ran', 'Remove it, and say the same in the description.', inEachSchema(unsupported)),
  refusal('ran', 'Declare each required name in "properties".', inEachSchema(undeclared)),
  refusal(
    'ran',
    'Declare the keys and remove "additionalProperties", or take a list of keys and values.',
    inEachSchema(({ schema }) => {
      const open = schema.additionalProperties;
      return (open === true || isObject(open)) && isObjectSchema(schema) && 'allows keys that it does not declare';
    }),
  ),
  refusal('docs', 'Shorten the enums, flatten the schema or split the tool.', pastLimits),
  refusal(
    'reports',
    'Remove it, and say the same in the description.',
    inEachSchema(({ schema: { format, pattern } }) => {
      if (typeof format === 'string' && !FORMATS.has(format)) return `has the format ${quote(format)}`;
      return typeof pattern === 'string' && LOOKAROUND.test(pattern) && 'has a lookaround in its pattern';
    }),
  ),
];
