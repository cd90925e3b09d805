import type { Fn } from '../host.js';
import { dropped } from '../promises.js';

const registry = new WeakMap<object, Map<unknown, Fn[]>>();

function listenersOf(emitter: object): Map<unknown, Fn[]> {
  if (!registry.has(emitter)) registry.set(emitter, new Map());
  return registry.get(emitter) as Map<unknown, Fn[]>;
}

export class EventEmitter {
  listeners(event: unknown): Fn[] {
    return listenersOf(this).get(event) ?? [];
  }

  listenerCount(event: unknown) {
    return this.listeners(event).length;
  }

  on(event: unknown, listener: Fn) {
    listenersOf(this).set(event, [...this.listeners(event), listener]);
    return this;
  }

  off(event: unknown, listener: Fn) {
    listenersOf(this).set(
      event,
      this.listeners(event).filter((other) => other !== listener),
    );
    return this;
  }

  once(event: unknown, listener: Fn) {
    const once: Fn = (...args) => this.off(event, once) && listener.apply(this, args);
    return this.on(event, once);
  }

  emit(event: unknown, ...args: unknown[]) {
    const listeners = this.listeners(event);
    if (event === 'error' && listeners.length === 0) throw args[0];
    for (const listener of listeners) dropped(listener.apply(this, args));
    return listeners.length > 0;
  }

  removeAllListeners(event?: unknown) {
    if (event === undefined) listenersOf(this).clear();
    else listenersOf(this).delete(event);
    return this;
  }

  setMaxListeners() {
    return this;
  }
}

const { on, off } = EventEmitter.prototype;
Object.assign(EventEmitter.prototype, { addListener: on, prependListener: on, removeListener: off });

export const events = () =>
  Object.assign(EventEmitter, {
    EventEmitter,
    once: (emitter: EventEmitter, event: unknown) =>
      new Promise((resolve) => emitter.once(event, (...args) => resolve(args))),
    setMaxListeners() {},
    defaultMaxListeners: 10,
  });
