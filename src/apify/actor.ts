import type { Schema } from '../json/schema.js';
import { isObject, mapValues, own } from '../json/values.js';
import { keep, rewrite } from '../json/walk.js';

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

const onlyObjects = (fields: unknown) =>
  Object.fromEntries(Object.entries(isObject(fields) ? fields : {}).filter(([, field]) => isObject(field))) as Record<
    string,
    Schema
  >;

function readableField(field: Schema): Schema {
  const readable = keep(field, (keyword, value) => own(KEYWORD_TESTS, keyword)?.(value) ?? true);
  return readable.properties ? { ...readable, properties: onlyObjects(readable.properties) } : readable;
}

/** What can still be read of a schema that Apify would refuse to build, so that the rest of it gets checked. */
export function readableSchema(schema: unknown): InputSchema | undefined {
  if (!isObject(schema)) return undefined;
  const { required, ...rest } = schema;
  const properties = mapValues(onlyObjects(schema.properties), (field) => rewrite(field, readableField));
  if (!Array.isArray(required)) return { ...rest, properties };
  const declared = required.filter((name) => isText(name) && Object.hasOwn(properties, name));
  return { ...rest, properties, required: [...new Set<string>(declared)] };
}
