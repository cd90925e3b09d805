import type { Schema } from '../json/schema.js';
import { type Node, pathOf } from '../json/walk.js';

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

/** Whether a union has a branch for null. */
export const hasNullBranch = ({ anyOf }: Schema): boolean =>
  Array.isArray(anyOf) && anyOf.some((branch) => branch?.type === 'null');
