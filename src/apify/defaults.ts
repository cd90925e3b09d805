import type { Schema } from '../json/schema.js';
import { isObject, type JsonObject, own } from '../json/values.js';

export function deepMerge(under: unknown, over: unknown): unknown {
  if (!isObject(under) || !isObject(over)) return over;
  const merged = Object.entries(over).map(([key, value]) => [key, deepMerge(own(under, key), value)]);
  return { ...under, ...Object.fromEntries(merged) };
}

/** What the platform puts in for a field that the caller left out. */
export function valueWhenAbsent(field: Schema): unknown {
  if (field.type !== 'object' || !field.properties) return field.default;
  const assembled = withAbsent(field.properties, {});
  if (Object.keys(assembled).length === 0) return field.default;
  return field.default === undefined ? assembled : deepMerge(assembled, field.default);
}

function withAbsent(fields: Record<string, Schema>, sent: JsonObject): JsonObject {
  const added = Object.entries(fields)
    .filter(([name]) => !Object.hasOwn(sent, name))
    .map(([name, field]) => [name, valueWhenAbsent(field)])
    .filter(([, value]) => value !== undefined);
  return { ...sent, ...Object.fromEntries(added) };
}

function filledItem(fields: Record<string, Schema>, item: JsonObject): JsonObject {
  const sent = Object.entries(item).map(([name, value]) => {
    const field = own(fields, name) ?? {};
    return [
      name,
      isObject(value) && field.properties ? withAbsent(field.properties, value) : valueWhenSent(field, value),
    ];
  });
  return withAbsent(fields, Object.fromEntries(sent));
}

/** A sent value stays as it is, except that the objects in a list get their missing defaults. */
export function valueWhenSent(field: Schema, value: unknown): unknown {
  const itemFields = field.items?.properties;
  if (!itemFields || !Array.isArray(value)) return value;
  return value.map((item) => (isObject(item) ? filledItem(itemFields, item) : item));
}
