import type { Note } from './protocol.js';

/** `await` and `JSON.stringify` look these up on any object. */
const PROTOCOL_KEYS = new Set(['then', 'toJSON']);

/** Gives the input behind a proxy that notes which of its keys are read. */
export function watchInput(input: unknown, note: Note): unknown {
  if (typeof input !== 'object' || input === null || Array.isArray(input) || Buffer.isBuffer(input)) return input;
  const read = new Set<string>();
  function noteRead(key: string | symbol): void {
    if (typeof key === 'symbol' || read.has(key)) return;
    if (!Object.hasOwn(input as object, key) && (PROTOCOL_KEYS.has(key) || key in Object.prototype)) return;
    read.add(key);
    note({ kind: 'read', key });
  }
  const byKey =
    <Rest extends unknown[], Result>(act: (target: object, key: string | symbol, ...rest: Rest) => Result) =>
    (target: object, key: string | symbol, ...rest: Rest) => {
      noteRead(key);
      return act(target, key, ...rest);
    };
  const watched = new Proxy(input, {
    get: byKey(Reflect.get),
    has: byKey(Reflect.has),
    getOwnPropertyDescriptor: byKey(Reflect.getOwnPropertyDescriptor),
    ownKeys(target) {
      note({ kind: 'read-all' });
      return Reflect.ownKeys(target);
    },
  });
  // A proxy cannot be cloned.
  const clone = structuredClone;
  globalThis.structuredClone = (value, options) => clone(value === watched ? { ...value } : value, options);
  note({ kind: 'input' });
  return watched;
}
