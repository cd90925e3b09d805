import { globals, isFunction } from './host.js';

const rejected = new Map<object, unknown>();
const handled = new WeakSet<object>();

/**
 * QuickJS does not report the rejections that nobody handles, and in Node they end the process. The promise of
 * every async function is passed through the global Promise, so this class sees them all.
 */
export function watchPromises(): void {
  const Native = Promise;
  const { then } = Native.prototype;
  class Watched<T> extends Native<T> {
    constructor(executor: ConstructorParameters<typeof Promise<T>>[0]) {
      super(executor);
      then.call(this, undefined, (reason) => handled.has(this) || rejected.set(this, reason));
    }

    static override get [Symbol.species]() {
      return Native;
    }

    // biome-ignore lint/suspicious/noThenProperty: it is a promise.
    override then<A, B>(
      onValue?: ((value: T) => A | PromiseLike<A>) | null,
      onError?: ((error: unknown) => B | PromiseLike<B>) | null,
    ) {
      handled.add(this);
      return new Watched<A | B>((resolve, reject) => {
        const settle = (handler: unknown, pass: (value: never) => void) => (value: unknown) => {
          try {
            if (isFunction(handler)) resolve(handler(value) as A);
            else pass(value as never);
          } catch (error) {
            reject(error);
          }
        };
        then.call(this, settle(onValue, resolve), settle(onError, reject));
      });
    }
  }
  Object.defineProperty(Watched, 'name', { value: 'Promise' });
  globals.Promise = Watched;
}

export function takeUnhandledRejections(): unknown[] {
  if (rejected.size === 0) return [];
  const reasons = [...rejected].filter(([promise]) => !handled.has(promise)).map(([, reason]) => reason);
  rejected.clear();
  return reasons;
}
