const Native = Promise;
const { then } = Native.prototype;
const rejected = new Map<object, unknown>();
const handled = new WeakSet<object>();
let isOwnUse = false;

/** QuickJS does not say which rejections are handled, but `await` and `then` both read a promise's constructor. */
export function watchHandlers(): void {
  Object.defineProperty(Native.prototype, 'constructor', {
    configurable: true,
    get() {
      if (!isOwnUse) handled.add(this);
      return Native;
    },
    set(value) {
      Object.defineProperty(this, 'constructor', { value, writable: true, configurable: true });
    },
  });
}

/** Takes a result that its caller drops. If it is a promise that rejects unhandled, Node would end the process. */
export function dropped(result: unknown): void {
  if (!(result instanceof Native)) return;
  isOwnUse = true;
  then.call(result, undefined, (reason) => rejected.set(result, reason));
  isOwnUse = false;
}

export function takeUnhandledRejections(): unknown[] {
  if (rejected.size === 0) return [];
  const reasons = [...rejected].filter(([promise]) => !handled.has(promise)).map(([, reason]) => reason);
  rejected.clear();
  return reasons;
}
