import type { Schema } from '../json/schema.js';
import { isObject, type JsonPath, mapValues } from '../json/values.js';

/** A schema, and its place in the input schema. */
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

/** A schema and all those inside it, parents first. References are not followed. */
export function nodesOf(root: Schema): Node[] {
  const nodes: Node[] = [];
  function visit(given: unknown, parent?: Node, keyword?: string, key?: string | number): void {
    const schema = isObject(given) ? given : {};
    const node: Node = { schema, parent, keyword, key, literal: schema === given ? undefined : { value: given } };
    nodes.push(node);
    for (const inner in schema) {
      const value = schema[inner];
      const holder = typeof value === 'string' || value === undefined ? undefined : HOLDERS.get(inner);
      if (holder === 'named') {
        if (isObject(value)) for (const name in value) visit(value[name], node, inner, name);
      } else if (holder && Array.isArray(value)) {
        for (const [index, item] of value.entries()) visit(item, node, inner, index);
      } else if (holder) {
        visit(value, node, inner);
      }
    }
  }
  visit(root);
  return nodes;
}

export function pathOf({ parent, keyword = '', key }: Node): JsonPath {
  return parent ? [...pathOf(parent), keyword, ...(key === undefined ? [] : [key])] : [];
}

/** The top-level field that a node is part of. */
export function fieldOf(node: Node): string | undefined {
  const [keyword, name] = pathOf(node);
  return keyword === 'properties' ? String(name) : undefined;
}

/** Whether a host that looks only inside these keywords gets to a node. */
export const isReached = ({ parent, keyword = '' }: Node, through: readonly string[]): boolean =>
  !parent || (through.includes(keyword) && isReached(parent, through));

function dottedPath({ parent, keyword, key }: Node): string {
  if (!parent) return '';
  const above = dottedPath(parent);
  if (keyword === 'items') return `${above}[${key ?? ''}]`;
  const step = keyword === 'properties' ? key : key === undefined ? keyword : `${keyword}.${key}`;
  return above === '' ? String(step) : `${above}.${step}`;
}

/** For a sentence: "startUrls[].url", or the schema. */
export const placeOf = (node: Node): string => (node.parent ? `"${dottedPath(node)}"` : 'the schema');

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

export const keep = (schema: Schema, isKept: (keyword: string, value: unknown) => boolean): Schema =>
  Object.fromEntries(Object.entries(schema).filter(([keyword, value]) => isKept(keyword, value)));

export const propertiesOf = ({ properties }: Schema): Record<string, Schema> =>
  isObject(properties) ? properties : {};

export const requiredOf = ({ required }: Schema): string[] =>
  Array.isArray(required) ? required.filter((name) => typeof name === 'string') : [];

/** Whether a union has a branch for null. */
export const hasNullBranch = ({ anyOf }: Schema): boolean =>
  Array.isArray(anyOf) && anyOf.some((branch) => branch?.type === 'null');
