import { isObject, type Options, stringify } from './host.js';
import { addOnce, trace, whenCalled } from './trace.js';

/** A shorter text turns up inside others by chance. */
const DISTINCT_LENGTH = 3;

const objects = new WeakSet<object>();
const texts = new Set<string>();
let isQuiet = false;

/** Does work whose reads of the input decide nothing, such as logging it. */
export function quietly<T>(work: () => T): T {
  const before = isQuiet;
  isQuiet = true;
  try {
    return work();
  } finally {
    isQuiet = before;
  }
}

function remember(value: unknown): void {
  if (typeof value === 'string' && value.trim()) texts.add(value.trim().toLowerCase());
  if (!isObject(value)) return;
  objects.add(value);
  for (const inner of Object.values(value)) remember(inner);
}

function noted(key: string | symbol): string | symbol {
  if (isQuiet || typeof key !== 'string' || key === 'then' || key === 'toJSON' || key in Object.prototype) return key;
  addOnce(trace.reads, key);
  return key;
}

const readWatcher: ProxyHandler<Options> = {
  get: (input, key) => Reflect.get(input, noted(key)),
  has: (input, key) => Reflect.has(input, noted(key)),
  getOwnPropertyDescriptor: (input, key) => Reflect.getOwnPropertyDescriptor(input, noted(key)),
  ownKeys(input) {
    trace.readsAll ||= !isQuiet;
    return Reflect.ownKeys(input);
  },
};

const wholeInputs = new WeakSet<object>();

export async function readInput(): Promise<Options> {
  const { input } = await whenCalled();
  trace.hasReadInput = true;
  remember(input);
  const watched = new Proxy(input, readWatcher);
  objects.add(watched);
  wholeInputs.add(watched);
  return watched;
}

export const isWholeInput = (value: unknown): boolean => isObject(value) && wholeInputs.has(value);

/** Whether a value is, or visibly holds, a part of the input. */
export function holdsInput(value: unknown, depth = 4): boolean {
  if (!trace.hasReadInput) return false;
  if (typeof value === 'string') {
    const text = value.toLowerCase();
    return texts.has(text) || [...texts].some((part) => part.length >= DISTINCT_LENGTH && text.includes(part));
  }
  if (!isObject(value)) return false;
  if (objects.has(value)) return true;
  return depth > 0 && Object.values(value).some((inner) => holdsInput(inner, depth - 1));
}

/** JSON where that is possible, for a value that only people will read. */
export function textOf(value: unknown): string {
  if (typeof value === 'string') return value;
  if (value instanceof Error) return `${value.name}: ${value.message}`;
  try {
    return stringify(value, (_, inner) => (inner instanceof Error ? textOf(inner) : inner)) ?? String(value);
  } catch {
    return Object.prototype.toString.call(value);
  }
}
