import { type Fn, globals, isFunction } from './host.js';
import { dropped } from './promises.js';
import { setting } from './trace.js';

/** A loop that waits by reading the clock would never end, so the clock moves once it is read this often. */
const READS_WHILE_STILL = 2000;

let elapsed = 0;
let reads = 0;
let lastId = 0;
const timers = new Map<number, Timer>();

export function uptime(): number {
  if (++reads > READS_WHILE_STILL) elapsed += 10;
  return elapsed;
}

class Timer {
  readonly id = ++lastId;
  at = 0;
  isKeptAlive = true;

  constructor(
    readonly fire: () => unknown,
    readonly delay: number,
    readonly repeats: boolean,
  ) {
    this.refresh();
  }

  refresh() {
    this.at = elapsed + this.delay;
    timers.set(this.id, this);
    return this;
  }

  ref() {
    return Object.assign(this, { isKeptAlive: true });
  }

  unref() {
    return Object.assign(this, { isKeptAlive: false });
  }

  hasRef() {
    return this.isKeptAlive;
  }

  [Symbol.toPrimitive]() {
    return this.id;
  }
}

const timerOf =
  (repeats: boolean) =>
  (callback: unknown, delay?: unknown, ...args: unknown[]) =>
    new Timer(() => isFunction(callback) && callback(...args), Math.max(1, Number(delay) || 0), repeats);
const clear = (timer: unknown) => void timers.delete(Number(timer));

export const timerFunctions = {
  setTimeout: timerOf(false),
  setInterval: timerOf(true),
  setImmediate: (callback: Fn, ...args: unknown[]) => new Timer(() => callback(...args), 0, false),
  clearTimeout: clear,
  clearInterval: clear,
  clearImmediate: clear,
};

export const sleep = (delay?: unknown, value?: unknown): Promise<unknown> =>
  new Promise((resolve) => timerFunctions.setTimeout(resolve, delay, value));

/** Moves the clock to the next timer and fires it. False when no timer keeps the process alive. */
export function fireNextTimer(): boolean {
  const all = [...timers.values()];
  if (!all.some((timer) => timer.isKeptAlive)) return false;
  const next = all.reduce((first, timer) => (timer.at < first.at ? timer : first));
  elapsed = Math.max(elapsed, next.at);
  reads = 0;
  if (next.repeats) next.refresh();
  else timers.delete(next.id);
  dropped(next.fire());
  return true;
}

export function installClock(): void {
  const Native = Date;
  const now = () => setting.now + uptime();
  function Virtual(...args: unknown[]) {
    return new.target ? Reflect.construct(Native, args.length ? args : [now()], new.target) : String(new Native(now()));
  }
  Object.defineProperty(Virtual, 'name', { value: 'Date' });
  Object.assign(Virtual, { now, parse: Native.parse, UTC: Native.UTC, prototype: Native.prototype });
  Native.prototype.constructor = Virtual;
  Object.assign(globals, timerFunctions, { Date: Virtual });

  let seed = 1;
  Math.random = () => {
    seed = (seed * 48271 + 12345) % 2147483647;
    return seed / 2147483647;
  };
}
