import type { Schema } from '../json/schema.js';
import { isObject, mapValues } from '../json/values.js';

export interface Actor {
  /** `user/actor` */
  name: string;
  description: string;
  /** The input schema as its author wrote it, valid or not. Without one, the Actor takes any input. */
  schema?: unknown;
}

export interface InputSchema extends Schema {
  properties: Record<string, Schema>;
}

export function actorFromSchema(schema: unknown, about: { name: string; description?: string }): Actor {
  return { name: about.name, description: about.description ?? '', schema };
}

const isText = (value: unknown) => typeof value === 'string';
const isTextList = (value: unknown) => Array.isArray(value) && value.every(isText);

const KEYWORD_TESTS: Record<string, (value: unknown) => boolean> = {
  title: isText,
  description: isText,
  editor: isText,
  enum: Array.isArray,
  enumTitles: isTextList,
  items: isObject,
  properties: isObject,
};

function readableField(field: Schema): Schema {
  const kept = Object.entries(field).filter(
    ([key, value]) => !Object.hasOwn(KEYWORD_TESTS, key) || KEYWORD_TESTS[key]?.(value),
  );
  const readable: Schema = Object.fromEntries(kept);
  if (readable.items) readable.items = readableField(readable.items);
  if (readable.properties) readable.properties = readableFields(readable.properties);
  return readable;
}

function readableFields(fields: unknown): Record<string, Schema> {
  const objects = Object.entries(isObject(fields) ? fields : {}).filter(([, field]) => isObject(field));
  return mapValues(Object.fromEntries(objects) as Record<string, Schema>, readableField);
}

/** What can still be read of a schema that Apify would refuse to build, so that the rest of it gets checked. */
export function readableSchema(schema: unknown): InputSchema | undefined {
  if (!isObject(schema)) return undefined;
  const { required, ...rest } = schema;
  const properties = readableFields(schema.properties);
  if (!Array.isArray(required)) return { ...rest, properties };
  const declared = required.filter((name) => isText(name) && Object.hasOwn(properties, name));
  return { ...rest, properties, required: [...new Set<string>(declared)] };
}
