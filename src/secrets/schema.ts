import { decodeDots } from '../apify/names.js';
import type { Field } from '../core/report.js';
import type { Schema } from '../json/schema.js';
import { isObject, type JsonObject, type JsonPath, own } from '../json/values.js';
import { nearMiss } from '../text/near-miss.js';
import { secretsInText, secretsInUrl, secretsInValue } from './find.js';
import { fieldNaming, type Naming, namingOf } from './names.js';
import { looksRandom } from './values.js';

const VALUE_KEYWORDS = new Set(['default', 'prefill', 'example', 'examples', 'const']);

/** The secrets in a value for a field. The field's sub-properties may be secrets of their own. */
function secretsInField(name: string, schema: Schema, value: unknown): string[] {
  const naming = fieldNaming(name, schema);
  const found = secretsInValue(value, naming);
  if (typeof value === 'string') {
    if (/hook/i.test(name)) found.push(...secretsInUrl(value));
    if (naming === 'possible' && /key$/i.test(name) && looksRandom(value)) found.push(value);
  } else if (Array.isArray(value) && isObject(schema.items)) {
    for (const item of value) found.push(...secretsInField(name, schema.items, item));
  } else if (isObject(value) && isObject(schema.properties)) {
    for (const [key, inner] of Object.entries(value)) {
      const declared = own(schema.properties, key);
      if (isObject(declared)) found.push(...secretsInField(key, declared, inner));
    }
  }
  return found;
}

/** A secret that an author left in a schema. `path` leads from the schema to the keyword that holds it. */
export interface SchemaSecret {
  value: string;
  path: JsonPath;
}

/** The secrets in a schema's defaults, prefills, examples and texts, at any depth. `name` is that of its field. */
export function secretsInSchema(schema: unknown, name = ''): SchemaSecret[] {
  const found: SchemaSecret[] = [];
  const path: string[] = [];
  function visit(node: unknown, field: string, isMap: boolean): void {
    if (typeof node === 'string') for (const value of secretsInText(node)) found.push({ value, path: [...path] });
    if (typeof node !== 'object' || node === null) return;
    for (const key in node) {
      const inner = (node as JsonObject)[key];
      if (typeof inner === 'boolean') continue;
      path.push(key);
      if (isMap) visit(inner, key, false);
      else if (!VALUE_KEYWORDS.has(key)) visit(inner, field, key === 'properties');
      else for (const value of secretsInField(field, node as Schema, inner)) found.push({ value, path: [...path] });
      path.pop();
    }
  }
  visit(schema, name, false);
  return found;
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
    return field ? secretsInField(name, field.declared, value) : secretsInValue(value, namingOfUnknown(key, fields));
  });

/** The secrets in an Actor's input, by the schema that its author wrote. */
export const secretsInInput = (input: JsonObject, schema: unknown): string[] =>
  secretsInField('', { properties: isObject(schema) ? (schema as Schema).properties : undefined }, input);
