import { timerFunctions } from '../clock.js';
import { type Fn, namedError } from '../host.js';

export class AbortSignal {
  aborted = false;
  reason: unknown;
  onabort?: Fn;
  #listeners = new Set<Fn>();

  static abort(reason?: unknown) {
    return new AbortSignal().fire(reason);
  }

  static timeout(delay: number) {
    const signal = new AbortSignal();
    const reason = () => namedError('TimeoutError', 'The operation was aborted due to timeout');
    timerFunctions.setTimeout(() => signal.fire(reason()), delay).unref();
    return signal;
  }

  static any(signals: AbortSignal[]) {
    const signal = new AbortSignal();
    for (const other of signals) other.addEventListener('abort', () => signal.fire(other.reason));
    return signal;
  }

  fire(reason: unknown = namedError('AbortError', 'This operation was aborted')) {
    if (this.aborted) return this;
    Object.assign(this, { aborted: true, reason });
    for (const listener of [this.onabort, ...this.#listeners]) listener?.({ type: 'abort', target: this });
    return this;
  }

  addEventListener(_: string, listener: Fn) {
    this.#listeners.add(listener);
  }

  removeEventListener(_: string, listener: Fn) {
    this.#listeners.delete(listener);
  }

  throwIfAborted() {
    if (this.aborted) throw this.reason;
  }
}

export class AbortController {
  signal = new AbortSignal();

  abort(reason?: unknown) {
    this.signal.fire(reason);
  }
}
