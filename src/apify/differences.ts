import { isDeepStrictEqual } from 'node:util';
import { isObject, type JsonObject, type JsonPath, own } from '../json/values.js';

/** One place where two input schemas disagree. A side that has nothing there is undefined. */
export interface Difference {
  path: JsonPath;
  local: unknown;
  published: unknown;
}

function* between(local: unknown, published: unknown, path: JsonPath): Iterable<Difference> {
  if (isObject(local) && isObject(published)) {
    for (const key of new Set([...Object.keys(local), ...Object.keys(published)])) {
      yield* between(own(local, key), own(published, key), [...path, key]);
    }
  } else if (local !== published && !isDeepStrictEqual(local, published)) {
    yield { path, local, published };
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
export const schemaDifferences = (local: unknown, published: unknown): Difference[] => [
  ...between(comparable(local), comparable(published), []),
];

/** The top-level field that a difference is in, if it is in one. */
export const fieldOf = ({ path: [key, name] }: Difference): string | undefined =>
  (key === 'properties' || key === 'required') && name !== undefined ? String(name) : undefined;
