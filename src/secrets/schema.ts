import { decodeDots } from '../apify/names.js';
import type { Field } from '../core/report.js';
import type { Examination } from '../core/rule.js';
import type { Target } from '../core/target.js';
import type { Schema, Tool } from '../json/schema.js';
import { isObject, type JsonObject, own } from '../json/values.js';
import { holdsSchemas, type Node, namesOf, nodesOf, propertiesOf } from '../json/walk.js';
import { nearMiss } from '../text/near-miss.js';
import { findInValue, mayHoldSecret, secretsInUrl, valuesOf } from './find.js';
import { fieldNaming, type Naming, namingOf } from './names.js';
import type { Secret } from './shapes.js';
import { looksRandom } from './values.js';

const VALUE_KEYWORDS = new Set(['default', 'prefill', 'example', 'examples', 'const']);

const isHook = (name: string) => /hook/i.test(name);

/** Whether a field's name, title or mark may make a secret of a value that does not look like one. */
export const mayNameSecret = ({ name, declared }: Field): boolean =>
  isHook(name) || fieldNaming(name, declared) !== undefined;

/** The secrets in a value for a field. The field's sub-properties may be secrets of their own. */
function findInField(name: string, schema: Schema, value: unknown): readonly Secret[] {
  const naming = fieldNaming(name, schema, value);
  if (!naming && !schema.properties && !schema.items?.properties && !isHook(name) && !mayHoldSecret(value)) return [];
  const found = findInValue(value, naming);
  if (typeof value === 'string') {
    const isBareKey = naming === 'possible' && /key$/i.test(name) && looksRandom(value);
    const guessed = isHook(name) ? secretsInUrl(value) : isBareKey ? [value] : [];
    return [...found, ...guessed.map((secret) => ({ value: secret, certain: false }))];
  }
  if (Array.isArray(value))
    return [...found, ...value.flatMap((item) => findInField(name, isObject(schema.items) ? schema.items : {}, item))];
  const inProperties = Object.entries(isObject(value) ? value : {}).flatMap(([key, inner]) => {
    const declared = own(propertiesOf(schema), key);
    return findInField(key, isObject(declared) ? declared : {}, inner);
  });
  return [...found, ...inProperties];
}

/** A secret that an author left in a schema, with the keyword that holds it. */
export interface SchemaSecret extends Secret {
  node: Node;
  keyword: string;
}

/** The secrets in a schema's defaults, prefills, examples and texts, at any depth. */
export function findInSchema(root: unknown): SchemaSecret[] {
  const found: SchemaSecret[] = [];
  for (const node of nodesOf(root)) {
    for (const keyword in node.schema) {
      const value = node.schema[keyword];
      const isValue = VALUE_KEYWORDS.has(keyword);
      if (typeof value === 'boolean' || (!isValue && (holdsSchemas(keyword) || !mayHoldSecret(value)))) continue;
      const secrets = isValue ? findInField(namesOf(node).at(-1) ?? '', node.schema, value) : findInValue(value);
      for (const secret of secrets) found.push({ ...secret, node, keyword });
    }
  }
  return found;
}

const inputSchemaOf = (target: Target) =>
  target.kind === 'actor' ? target.actor.schema : target.kind === 'tool' ? target.tool.inputSchema : undefined;

const searched = new WeakMap<object, SchemaSecret[]>();

/** Those in a target's input schema. It is searched once for an examination and its copies, which share their fields. */
export function findInInputSchema({ target, fields }: Examination): SchemaSecret[] {
  return searched.getOrInsertComputed(fields, () => findInSchema(inputSchemaOf(target)));
}

/** The secrets in the fields of a saved report. Version 0.1 saved them whole. */
export const secretsOfFields = (fields: readonly Pick<Field, 'name' | 'declared'>[]): string[] =>
  valuesOf(findInSchema({ properties: Object.fromEntries(fields.map(({ name, declared }) => [name, declared])) }));

/** The secrets in one entry of a server's listing. */
export function secretsInTool(tool: Tool, inInput = findInSchema(tool.inputSchema)): string[] {
  const { inputSchema: _input, outputSchema, ...rest } = tool;
  return valuesOf([...inInput, ...findInSchema(outputSchema), ...findInValue(rest)]);
}

function namingOfUnknown(key: string, fields: readonly Field[]): Naming | undefined {
  const meant = nearMiss(
    key,
    fields.flatMap(({ name, secret }) => (secret ? name : [])),
  );
  return meant === undefined ? namingOf(key) : 'certain';
}

/** The secrets in a call's arguments or an Actor's input, even under a misspelled name. */
export const secretsInArguments = (args: JsonObject, fields: readonly Field[]): string[] =>
  Object.entries(args).flatMap(([key, value]) => {
    const name = decodeDots(key);
    const field = fields.find((field) => field.name === name);
    return valuesOf(
      field ? findInField(name, field.declared, value) : findInValue(value, namingOfUnknown(key, fields)),
    );
  });

/** The secrets in an Actor's input, by the schema that its author wrote. */
export const secretsInInput = (input: JsonObject, schema: unknown): string[] =>
  valuesOf(findInField('', { properties: propertiesOf(isObject(schema) ? schema : {}) }, input));
