import { isDeepStrictEqual } from 'node:util';
import type { Edit } from '../core/breaks.js';
import { isObject, type JsonObject, type JsonPath, own } from '../json/values.js';

const fieldAt = ([key, name]: JsonPath) =>
  (key === 'properties' || key === 'required') && name !== undefined ? String(name) : undefined;

function* between(local: unknown, published: unknown, path: JsonPath): Iterable<Edit> {
  if (isObject(local) && isObject(published)) {
    for (const key of new Set([...Object.keys(local), ...Object.keys(published)])) {
      yield* between(own(local, key), own(published, key), [...path, key]);
    }
  } else if (local !== published && !isDeepStrictEqual(local, published)) {
    yield { path, field: fieldAt(path), local, published };
  }
}

/** `required` as a set, so that its order does not count and each name differs by itself. */
function comparable(schema: unknown): unknown {
  if (!isObject(schema)) return schema;
  const { $schema: _editorHint, required = [], ...rest } = schema;
  const names: JsonObject = Object.fromEntries([required].flat().map((name) => [name, true]));
  // Through JSON, as it travels to Apify: -0 becomes 0 there.
  return JSON.parse(JSON.stringify({ ...rest, required: names }));
}

/** Key order does not count. A name that only one side requires has the path `['required', name]`. */
export const editsBetween = (local: unknown, published: unknown): Edit[] => [
  ...between(comparable(local), comparable(published), []),
];
