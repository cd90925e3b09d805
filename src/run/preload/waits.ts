import timers from 'node:timers';
import timerPromises from 'node:timers/promises';
import { promisify } from 'node:util';

const TICK_MS = 4;
/** Work on another thread, such as unzipping, shows as no resource, so one idle tick is not enough. */
const IDLE_TICKS = 3;
/** A process that holds only these is waiting for a timer. */
const IDLE_RESOURCES = new Set(['Timeout', 'TCPServerWrap']);

export const isIdle = (): boolean => process.getActiveResourcesInfo().every((name) => IDLE_RESOURCES.has(name));

interface Wait {
  dueAt: number;
  fireEarly(): void;
}

/**
 * Tracks timers, and gives a function that starts firing the next one early whenever the process has nothing else to
 * do. A back-off then takes no time, and a time-out still never overtakes the work that it guards.
 */
export function skipIdleWaits(): () => void {
  const real = { ...timers };
  const waits = new Map<NodeJS.Timeout, Wait>();
  let skipped = 0;
  const now = () => performance.now() + skipped;

  const tracking = (repeats: boolean) =>
    function start(callback: (...args: unknown[]) => void, delay?: number, ...args: unknown[]): NodeJS.Timeout {
      const arm = () => waits.set(timer, { dueAt: now() + (Number(delay) || 1), fireEarly });
      function fire(): void {
        if (repeats) arm();
        else waits.delete(timer);
        callback.apply(timer, args);
      }
      function fireEarly(): void {
        if (repeats) timer.refresh();
        else real.clearTimeout(timer);
        fire();
      }
      const timer: NodeJS.Timeout = (repeats ? real.setInterval : real.setTimeout)(fire, delay);
      const { refresh } = timer;
      arm();
      return Object.assign(timer, { refresh: () => arm() && refresh.call(timer), close: () => clear(timer) });
    };

  function clear(given: NodeJS.Timeout | number): void {
    const timer = typeof given === 'object' ? given : [...waits.keys()].find((one) => Number(one) === Number(given));
    if (timer) waits.delete(timer);
    real.clearTimeout(given);
  }

  const setTimeout = tracking(false);
  const realSleep = timerPromises.setTimeout;
  const sleep = (delay?: number, value?: unknown, options?: object) =>
    options ? realSleep(delay, value, options) : new Promise((resolve) => setTimeout(resolve, delay, value));
  Object.assign(setTimeout, { [promisify.custom]: sleep });
  const tracked = { setTimeout, setInterval: tracking(true), clearTimeout: clear, clearInterval: clear };
  Object.assign(globalThis, tracked);
  Object.assign(timers, tracked);
  Object.assign(timerPromises, { setTimeout: sleep });

  let idleTicks = 0;
  function tick(): void {
    idleTicks = isIdle() ? idleTicks + 1 : 0;
    if (idleTicks < IDLE_TICKS) return;
    idleTicks = 0;
    const [next] = [...waits].filter(([timer]) => timer.hasRef()).sort(([, a], [, b]) => a.dueAt - b.dueAt);
    if (!next) return;
    skipped += Math.max(0, next[1].dueAt - now());
    next[1].fireEarly();
  }

  return () => void real.setInterval(tick, TICK_MS).unref();
}
