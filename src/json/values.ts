import { LIMITS } from '../system/limits.js';

export type JsonObject = Record<string, unknown>;

/** The way from a document's root to one of its values. */
export type JsonPath = readonly (string | number)[];

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** A key's value, never one inherited from Object.prototype: users name fields `constructor`. */
export const own = <T>(object: Readonly<Record<string, T>> | undefined, key: string): T | undefined =>
  object !== undefined && Object.hasOwn(object, key) ? object[key] : undefined;

export function mapValues<T, U>(object: Readonly<Record<string, T>>, change: (value: T, key: string) => U) {
  // Every key is the copy's own before it is set, so even `__proto__` is set as a plain key.
  const copy: Record<string, unknown> = { ...object };
  for (const key of Object.keys(copy)) copy[key] = change(copy[key] as T, key);
  return copy as Record<string, U>;
}

export function without<T>(object: Readonly<Record<string, T>>, key: string): Record<string, T> {
  const { [key]: _removed, ...rest } = object;
  return rest;
}

export function clone<T>(value: T): T {
  if (typeof value !== 'object' || value === null) return value;
  return (Array.isArray(value) ? value.map(clone) : mapValues(value as JsonObject, clone)) as T;
}

/** Nothing, whitespace, or a container that holds only those. */
export function isBlank(value: unknown): boolean {
  if (typeof value === 'string') return value.trim() === '';
  if (typeof value === 'object' && value !== null) return Object.values(value).every(isBlank);
  return value === undefined || value === null;
}

/** Every text and number in a value, at any depth, as text. */
export function leavesOf(value: unknown): string[] {
  if (typeof value === 'object' && value !== null) return Object.values(value).flatMap(leavesOf);
  return typeof value === 'string' || typeof value === 'number' ? [String(value)] : [];
}

export const sortedEntries = <T>(object: Readonly<Record<string, T>>): [string, T][] =>
  Object.entries(object).sort(([a], [b]) => (a < b ? -1 : 1));

export function nestsDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (levels === 0) return true;
  for (const inner of Array.isArray(value) ? value : Object.values(value)) {
    if (typeof inner === 'object' && nestsDeeperThan(inner, levels - 1)) return true;
  }
  return false;
}

export const toPointerToken = (key: string): string => key.replaceAll('~', '~0').replaceAll('/', '~1');

export const fromPointer = (pointer: string): string[] =>
  pointer
    .split('/')
    .slice(1)
    .map((token) => token.replaceAll('~1', '/').replaceAll('~0', '~'));

export const valueAt = (root: unknown, path: JsonPath): unknown =>
  path.reduce<unknown>(
    (value, key) => (typeof value === 'object' && value !== null ? own(value as JsonObject, String(key)) : undefined),
    root,
  );

/** The value that a text spells in JSON, or undefined if it is no JSON. */
export function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The same, except that JSON which nests past the limit counts as none. */
export function shallowJsonIn(text: string): unknown {
  const value = jsonIn(text);
  return nestsDeeperThan(value, LIMITS.nesting) ? undefined : value;
}
