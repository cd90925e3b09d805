import { isDeepStrictEqual } from 'node:util';
import type { Schema } from '../json/schema.js';
import { isObject, own } from '../json/values.js';
import { keep, propertiesOf, rewrite } from '../json/walk.js';
import { asSchema, flatten, merge } from '../synthesis/flatten.js';
import { matchEach } from '../synthesis/patterns.js';

const TYPES = ['string', 'number', 'boolean', 'array', 'object', 'null'];
const MOST_BRANCHES = 10_000;
const DEEPEST_UNION = 12;
const ANNOTATIONS = new Set(
  `title description examples example prefill enumTitles enumSuggestedValues sectionCaption sectionDescription
  groupCaption groupDescription unit $comment deprecated`.split(/\s+/),
);

/** One way to satisfy a schema: a single type, with no reference or union left at its top. */
export type Shape = Schema & { type: string };

export const choicesOf = (schema: Schema): unknown[] | undefined =>
  'const' in schema ? [schema.const] : Array.isArray(schema.enum) ? schema.enum : undefined;

function typeOfValue(value: unknown): string {
  if (value === null) return 'null';
  return Array.isArray(value) ? 'array' : Number.isInteger(value) ? 'integer' : typeof value;
}

function typesOf(schema: Schema): string[] {
  if (schema.type !== undefined) return [schema.type, schema.nullable ? 'null' : []].flat();
  const choices = choicesOf(schema);
  if (choices) return [...new Set(choices.map(typeOfValue))];
  if (schema.properties || schema.required) return ['object'];
  return schema.items || schema.prefixItems ? ['array'] : TYPES;
}

export const coversType = (wide: string, type: string): boolean =>
  wide === type || (wide === 'number' && type === 'integer');

export function shapesOf(schema: unknown, root: Schema): Shape[] {
  let branchesLeft = MOST_BRANCHES;
  function expand(given: unknown, around: Schema, depth: number): Shape[] {
    if (given === false || depth > DEEPEST_UNION || branchesLeft-- < 0) return [];
    const flat = merge(around, flatten(given, root));
    const keyword = flat.anyOf ? 'anyOf' : 'oneOf';
    const { [keyword]: union, ...rest } = flat;
    if (Array.isArray(union)) return union.flatMap((branch) => expand(branch, rest, depth + 1));
    return typesOf(flat).map((type) => ({ ...flat, type }));
  }
  return expand(schema, {}, 0);
}

export const ofType = (shapes: readonly Shape[], type: string): Shape[] =>
  shapes.filter((shape) => coversType(shape.type, type));

export const unionOf = (schemas: unknown[]): unknown => (schemas.length === 1 ? schemas[0] : { anyOf: schemas });

/** The schema of an object's key, whether the key is declared or not. */
export function schemaOfKey(shape: Schema, key: string): unknown {
  const patterned = Object.entries(asSchema(shape.patternProperties)).find(([each]) => matchEach(each, [key])?.[0]);
  return own(propertiesOf(shape), key) ?? patterned?.[1] ?? shape.additionalProperties ?? true;
}

export function tupleOf({ prefixItems, items }: Schema): unknown[] {
  const tuple = prefixItems ?? items;
  return Array.isArray(tuple) ? tuple : [];
}

export const schemaOfItem = (shape: Schema, index: number): unknown =>
  tupleOf(shape)[index] ?? (Array.isArray(shape.items) ? shape.additionalItems : shape.items) ?? true;

export const declares = (shapes: readonly Schema[], key: string): boolean =>
  shapes.some((shape) => Object.hasOwn(propertiesOf(shape), key));

/** An object that names no key and forbids none, such as a map of headers. */
export const isFreeForm = (shape: Schema): boolean =>
  Object.keys(propertiesOf(shape)).length === 0 && shape.additionalProperties !== false;

/** The object shapes that an old one may have become. In a union, a constant such as `"kind": "circle"` tells them apart. */
export function counterpartsOf(shape: Shape, before: Shape[], after: Shape[], roots: [Schema, Schema]): Shape[] {
  const objects = ofType(after, 'object');
  if (objects.length < 2 && ofType(before, 'object').length < 2) return objects;
  const properties = Object.entries(propertiesOf(shape));
  const agrees = (other: Shape) =>
    properties.every(([key, property]) => {
      const tags = choicesOf(flatten(property, roots[0]));
      const others = choicesOf(flatten(schemaOfKey(other, key), roots[1]));
      return tags?.length !== 1 || !others || others.some((tag) => isDeepStrictEqual(tag, tags[0]));
    });
  const shared = (other: Shape) => properties.filter(([key]) => declares([other], key)).length;
  const agreeing = objects.filter(agrees);
  const most = Math.max(...agreeing.map(shared));
  return agreeing.filter((other) => shared(other) === most && (most > 0 || isFreeForm(other) || isFreeForm(shape)));
}

const withoutAnnotations = (schema: unknown) =>
  isObject(schema) ? rewrite(schema, (inner) => keep(inner, (keyword) => !ANNOTATIONS.has(keyword))) : schema;

/** Whether two schemas differ only in what they say to a reader. */
export const haveSameTerms = (before: unknown, after: unknown): boolean =>
  isDeepStrictEqual(before, after) || isDeepStrictEqual(withoutAnnotations(before), withoutAnnotations(after));

export const hasReference = (schema: unknown): boolean => JSON.stringify(schema ?? null).includes('"$ref":');
