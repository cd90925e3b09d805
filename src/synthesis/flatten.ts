import { unescape as percentDecoded } from 'node:querystring';
import type { Schema } from '../json/schema.js';
import { fromPointer, isObject, own, valueAt } from '../json/values.js';

const MOST_REFERENCES = 32;

export const asSchema = (value: unknown): Schema => (isObject(value) ? value : {});

/** One schema with the keywords of both. Where they clash the second wins, so check whatever is built from it. */
export function merge(first: Schema, second: Schema): Schema {
  const merged = { ...first, ...second };
  if (Array.isArray(first.required) && Array.isArray(second.required))
    merged.required = [...new Set([...first.required, ...second.required])];
  if (first.properties && second.properties) {
    const shared = Object.entries(second.properties).map(([name, field]) => {
      const earlier = own(first.properties, name);
      return [name, earlier ? { allOf: [earlier, field] } : field];
    });
    merged.properties = { ...first.properties, ...Object.fromEntries(shared) };
  }
  return merged;
}

function findMarked(within: unknown, keyword: string, mark: string): unknown {
  if (typeof within !== 'object' || within === null) return undefined;
  if ((within as Schema)[keyword] === mark) return within;
  for (const inner of Object.values(within)) {
    const found = findMarked(inner, keyword, mark);
    if (found) return found;
  }
  return undefined;
}

function referent(reference: string, root: Schema): unknown {
  const [base = '', fragment = ''] = reference.split('#');
  const document = base === '' ? root : findMarked(root, '$id', base);
  if (fragment === '' || fragment.startsWith('/')) return valueAt(document, fromPointer(percentDecoded(fragment)));
  return findMarked(document, '$anchor', fragment) ?? findMarked(document, '$id', `#${fragment}`);
}

/** A schema with its own `$ref` and `allOf` folded in. Nothing is fetched, and a cycle ends. */
export function flatten(schema: unknown, root: Schema, budget = { left: MOST_REFERENCES }): Schema {
  const whole = asSchema(schema);
  if (whole.$ref === undefined && whole.allOf === undefined) return whole;
  const { $ref, allOf, ...rest } = whole;
  const parts = [...(typeof $ref === 'string' ? [referent($ref, root)] : []), ...(Array.isArray(allOf) ? allOf : [])];
  const flat = parts.map((part) => (budget.left-- > 0 ? flatten(part, root, budget) : {}));
  return [...flat, rest].reduce(merge);
}
