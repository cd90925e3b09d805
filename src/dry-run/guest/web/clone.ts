import { isObject, type Options } from '../host.js';

export function structuredClone(original: unknown): unknown {
  const copies = new Map<object, unknown>();
  function copy(value: unknown): unknown {
    if (!isObject(value) || value instanceof RegExp || value instanceof Error || ArrayBuffer.isView(value))
      return value;
    if (value instanceof Date) return new Date(value);
    if (value instanceof Set) return new Set([...value].map(copy));
    if (value instanceof Map) return new Map([...value].map(([key, inner]) => [copy(key), copy(inner)]));
    if (!copies.has(value)) {
      const made = (Array.isArray(value) ? [] : {}) as Options;
      copies.set(value, made);
      for (const key of Object.keys(value)) made[key] = copy(value[key]);
    }
    return copies.get(value);
  }
  return copy(original);
}
