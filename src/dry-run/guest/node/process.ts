import { uptime } from '../clock.js';
import { type Fn, nothing } from '../host.js';
import { write } from '../log.js';
import { addOnce, crash, prepareExit, setting, trace } from '../trace.js';
import { noteGuess, withGaps } from '../unknown.js';
import { EventEmitter } from './events.js';

/** The platform sets these, and their real values are not known. */
const MADE_UP = /^(APIFY_)?(ACTOR_(FULL_NAME|ID|BUILD_NUMBER)|USER_ID)$/;

function notedIfUnset(name: string | symbol): string | symbol {
  if (typeof name === 'string' && MADE_UP.test(name)) noteGuess(`the real ${name}`, 'value');
  if (typeof name === 'string' && /^[A-Za-z]\w*$/.test(name) && !(name in setting.variables)) {
    if (name !== 'toJSON' && name !== 'then') addOnce(trace.unsetVariables, name);
  }
  return name;
}

const env = new Proxy(setting.variables, {
  get: (variables, name) => Reflect.get(variables, notedIfUnset(name)),
  has: (variables, name) => Reflect.has(variables, notedIfUnset(name)),
  set: (variables, name, value) => Reflect.set(variables, name, String(value)),
});

const stream = {
  write: (text: unknown) => {
    write(String(text));
    return true;
  },
  isTTY: false,
  on: nothing,
  once: nothing,
};
const MEGABYTE = 2 ** 20;

const emitter = new EventEmitter();
const forward = (method: 'on' | 'off' | 'once') => (event: unknown, listener: Fn) => {
  emitter[method](event, listener);
  return process;
};

export const process = withGaps('process', {
  env,
  argv: ['/usr/local/bin/node'],
  execArgv: [],
  exitCode: undefined as number | undefined,
  version: 'v22.0.0',
  versions: { node: '22.0.0' },
  release: { name: 'node' },
  platform: 'linux',
  arch: 'x64',
  pid: 1,
  browser: undefined,
  type: undefined,
  send: undefined,
  stdout: stream,
  stderr: stream,
  cwd: () => setting.cwd,
  uptime: () => uptime() / 1000,
  hrtime: Object.assign(() => [Math.floor(uptime() / 1000), (uptime() % 1000) * 1e6], {
    bigint: () => BigInt(uptime() * 1e6),
  }),
  memoryUsage: () => ({
    rss: 90 * MEGABYTE,
    heapTotal: 60 * MEGABYTE,
    heapUsed: 40 * MEGABYTE,
    external: 0,
    arrayBuffers: 0,
  }),
  cpuUsage: () => ({ user: 0, system: 0 }),
  nextTick: (callback: Fn, ...args: unknown[]) => queueMicrotask(() => callback(...args)),
  on: forward('on') as Fn,
  once: forward('once') as Fn,
  off: forward('off') as Fn,
  removeListener: forward('off') as Fn,
  removeAllListeners: nothing,
  setMaxListeners: nothing,
  emitWarning: nothing,
  loadEnvFile: nothing,
  exit(code?: unknown): void {
    prepareExit(Number(code ?? process.exitCode ?? 0))();
  },
});

export function reportUncaught(error: unknown, event: 'unhandledRejection' | 'uncaughtException'): void {
  try {
    if (!emitter.emit(event, error) && !emitter.emit('uncaughtException', error)) crash(error);
  } catch (another) {
    crash(another, 7);
  }
}
