import type { Schema } from './schema.js';
import { isObject, type JsonPath, mapValues } from './values.js';

/** A schema, and its place in the schema that holds it. */
export interface Node {
  schema: Schema;
  parent?: Node;
  keyword?: string;
  key?: string | number;
  /** Written as `true` or `false`, or as something that is no schema. Its `schema` is then empty. */
  literal?: { value: unknown };
}

export const UNIONS = ['anyOf', 'oneOf', 'allOf'] as const;
export const DEFINITIONS = ['$defs', 'definitions'] as const;

const NAMED = ['properties', 'patternProperties', 'dependentSchemas', ...DEFINITIONS];
const NAMELESS = `items prefixItems additionalItems unevaluatedItems contains additionalProperties unevaluatedProperties
  propertyNames anyOf oneOf allOf not if then else`.split(/\s+/);
const HOLDERS = new Map([
  ...NAMED.map((keyword) => [keyword, 'named'] as const),
  ...NAMELESS.map((keyword) => [keyword, 'nameless'] as const),
]);

export const holdsSchemas = (keyword: string): boolean => HOLDERS.has(keyword);

/**
 * A schema and all those inside it, parents first. References are not followed.
 * With `through`, it looks only inside those keywords.
 */
export function nodesOf(root: unknown, through?: readonly string[]): Node[] {
  const nodes: Node[] = [];
  function visit(given: unknown, parent?: Node, keyword?: string, key?: string | number): void {
    const schema = isObject(given) ? given : {};
    const node: Node = { schema, parent, keyword, key, literal: schema === given ? undefined : { value: given } };
    nodes.push(node);
    for (const inner in schema) {
      const value = schema[inner];
      const holder = typeof value === 'string' || value === undefined ? undefined : HOLDERS.get(inner);
      if (!holder || (through && !through.includes(inner))) continue;
      if (holder === 'named') {
        if (isObject(value)) for (const name in value) visit(value[name], node, inner, name);
      } else if (Array.isArray(value)) {
        for (const [index, item] of value.entries()) visit(item, node, inner, index);
      } else {
        visit(value, node, inner);
      }
    }
  }
  visit(root);
  return nodes;
}

/** The way from the root schema to a node, keywords included. */
export function pathOf({ parent, keyword = '', key }: Node): JsonPath {
  return parent ? [...pathOf(parent), keyword, ...(key === undefined ? [] : [key])] : [];
}

/** The names of the properties that lead to a node. */
export function namesOf({ parent, keyword, key }: Node): string[] {
  return parent ? [...namesOf(parent), ...(keyword === 'properties' ? [String(key)] : [])] : [];
}

/** A copy of a schema with each schema directly inside it changed. */
export function mapInner(schema: Schema, change: (inner: unknown, keyword: string) => unknown): Schema {
  return mapValues(schema, (value, keyword) => {
    const holder = HOLDERS.get(keyword);
    if (holder === 'named') return isObject(value) ? mapValues(value, (inner) => change(inner, keyword)) : value;
    if (!holder || value === undefined) return value;
    return Array.isArray(value) ? value.map((inner) => change(inner, keyword)) : change(value, keyword);
  });
}

/** A copy with every schema changed, parents first. */
export function rewrite(schema: Schema, change: (schema: Schema, depth: number) => Schema, depth = 0): Schema {
  return mapInner(change(schema, depth), (inner) => (isObject(inner) ? rewrite(inner, change, depth + 1) : inner));
}

/** A copy of a schema with only some of its own keywords. */
export const keep = (schema: Schema, isKept: (keyword: string, value: unknown) => boolean): Schema =>
  Object.fromEntries(Object.entries(schema).filter(([keyword, value]) => isKept(keyword, value)));

export const propertiesOf = ({ properties }: Schema): Record<string, Schema> =>
  isObject(properties) ? properties : {};

export const requiredOf = ({ required }: Schema): string[] =>
  Array.isArray(required) ? required.filter((name) => typeof name === 'string') : [];
