import type { Schema } from '../json/schema.js';
import { isBlank, type JsonObject, own } from '../json/values.js';
import { describedExamples } from './described.js';
import { asSchema, flatten, merge } from './flatten.js';
import { EXAMPLE_URL, makeNumber, makeText } from './scalars.js';

export interface Sample {
  value: unknown;
  /** Not one of the author's own examples or choices. */
  isMadeUp: boolean;
}

const ATTEMPTS = 6;
const MOST_VALUES = 5000;
const DEEPEST = 16;

const VALUE_BY_EDITOR: Record<string, unknown> = {
  proxy: { useApifyProxy: true },
  requestListSources: [{ url: EXAMPLE_URL }],
  globs: [{ glob: `${EXAMPLE_URL}*` }],
  pseudoUrls: [{ purl: `${EXAMPLE_URL}[.*]` }],
  keyValue: [{ key: 'example', value: 'example' }],
};

const listOrNone = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** A list field's `examples` are its items, unless each is a list itself. */
export function exampleValues({ type, examples }: Schema): unknown[] {
  const values = listOrNone(examples);
  return type === 'array' && !values.every(Array.isArray) ? [values] : values;
}

function authorValues(schema: Schema): unknown[] {
  const values = [
    schema.prefill,
    schema.default,
    schema.example,
    ...exampleValues(schema),
    ...listOrNone(schema.enumSuggestedValues).slice(0, 1),
  ];
  return values.filter((value) => !isBlank(value));
}

function typeOf(schema: Schema, attempt: number): string {
  const types = [schema.type ?? []].flat();
  const filled = types.filter((type) => type !== 'null');
  if (types.length > 0) return filled[attempt % filled.length] ?? 'null';
  if (schema.properties || schema.required) return 'object';
  if (schema.items || schema.prefixItems) return 'array';
  return schema.minimum === undefined && schema.maximum === undefined ? 'string' : 'number';
}

/** One try at a value. Each attempt takes other branches, and only the first trusts nested examples. */
class Maker {
  private valuesLeft = MOST_VALUES;

  constructor(
    private readonly root: Schema,
    private readonly attempt: number,
    private readonly fromText: boolean,
  ) {}

  /** `nth` tells the items of a list apart. Undefined means that this try failed. */
  make(given: unknown, name: string, depth = 0, nth = 0): unknown {
    if (given === false || depth > DEEPEST || this.valuesLeft-- < 0) return undefined;
    const schema = flatten(given, this.root);
    if ('const' in schema) return schema.const;
    const authored = depth > 0 && this.attempt === 0 && nth === 0 ? authorValues(schema)[0] : undefined;
    if (authored !== undefined) return authored;
    const [described] = depth > 0 && this.fromText && this.attempt + nth === 0 ? describedExamples(schema) : [];
    if (described && !schema.enum) return described.value;
    if (Array.isArray(schema.enum)) {
      const filled = schema.enum.filter((value) => !isBlank(value));
      return filled.length > 0 ? filled[(this.attempt + nth) % filled.length] : schema.enum[0];
    }
    if (schema.anyOf || schema.oneOf) return this.fromUnion(schema, name, depth, nth);

    const type = typeOf(schema, this.attempt);
    if (type === 'object') return this.object(schema, depth);
    if (type === 'array') return this.list(schema, name, depth);
    if (type === 'boolean') return (this.attempt + nth) % 2 === 1;
    if (type === 'null') return null;
    if (type === 'string') {
      const text = makeText(schema, name, this.attempt + nth);
      return nth > 0 && text !== undefined && !schema.pattern ? `${text}${nth}` : text;
    }
    const number = makeNumber(schema, name, type === 'integer');
    return number === undefined ? undefined : number + nth;
  }

  private fromUnion(schema: Schema, name: string, depth: number, nth: number): unknown {
    const keyword = schema.anyOf ? 'anyOf' : 'oneOf';
    const { [keyword]: union, ...rest } = schema;
    const branches = listOrNone(union).map((branch) => flatten(branch, this.root));
    const filled = branches.filter(({ type }) => type !== 'null');
    const start = this.attempt % Math.max(1, filled.length);
    // Deep inside a recursive schema, the branches that end it go first.
    const inTurn = [
      ...filled.slice(start),
      ...filled.slice(0, start),
      ...branches.filter(({ type }) => type === 'null'),
    ];
    if (depth > 3) inTurn.sort((a, b) => Number(typeOf(a, 0) === 'object') - Number(typeOf(b, 0) === 'object'));
    for (const branch of inTurn) {
      const value = this.make(merge(rest, branch), name, depth + 1, nth);
      if (value !== undefined) return value;
    }
    return undefined;
  }

  private object(schema: Schema, depth: number): JsonObject | undefined {
    const names = new Set(listOrNone(schema.required).map(String));
    const dependencies = asSchema(schema.dependentRequired ?? schema.dependencies);
    const optional = Object.keys(schema.properties ?? {});
    for (let n = 0; names.size < Math.min(schema.minProperties ?? 0, MOST_VALUES); n++)
      names.add(optional[n] ?? `key${n}`);
    for (const name of names) for (const needed of listOrNone(own(dependencies, name))) names.add(String(needed));
    const entries = [...names].map((name) => [
      name,
      this.make(own(schema.properties, name) ?? schema.additionalProperties, name, depth + 1),
    ]);
    return entries.some(([, value]) => value === undefined) ? undefined : Object.fromEntries(entries);
  }

  private list(schema: Schema, name: string, depth: number): unknown[] | undefined {
    const tuple = listOrNone(schema.prefixItems ?? schema.items);
    const item = (Array.isArray(schema.items) ? schema.additionalItems : schema.items) ?? schema.contains;
    const { minItems = 0, maxItems = Infinity } = schema;
    const length = Math.min(maxItems, Math.max(minItems, tuple.length, depth > 3 ? 0 : 1));
    if (length > MOST_VALUES) return undefined;
    const items = Array.from({ length }, (_, nth) =>
      this.make(tuple[nth] ?? item, name, depth + 1, schema.uniqueItems ? nth : 0),
    );
    if (!items.includes(undefined)) return items;
    return minItems === 0 ? [] : undefined;
  }
}

/**
 * A valid, realistic value: the author's own example first, then one from the enum, bounds, pattern and editor.
 * With `fromText`, an example in the description comes second. It may only illustrate, so it counts as made up.
 */
export function sampleOf(
  schema: Schema,
  name: string,
  accepts: (value: unknown) => boolean,
  root = schema,
  fromText = false,
): Sample | undefined {
  const flat = flatten(schema, root);
  const authored = authorValues(flat).find(accepts);
  if (authored !== undefined) return { value: authored, isMadeUp: false };
  const described = fromText && !flat.enum ? describedExamples(flat).find(({ value }) => accepts(value)) : undefined;
  if (described) return { value: described.value, isMadeUp: true };
  const byEditor = own(VALUE_BY_EDITOR, flat.editor ?? '');
  if (byEditor !== undefined && accepts(byEditor)) return { value: byEditor, isMadeUp: flat.editor !== 'proxy' };
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const value = new Maker(root, attempt, fromText).make(flat, name);
    const isChoice = typeof value === 'boolean' || Boolean(flat.enum ?? flat.items?.enum) || 'const' in flat;
    if (value !== undefined && accepts(value)) return { value, isMadeUp: !isChoice };
  }
  return undefined;
}
