import { callHost } from '../host.js';
import { setting } from '../trace.js';

const viaHost =
  (name: string) =>
  (...args: unknown[]) =>
    callHost('path', name, args) as string;

const resolve = (...parts: unknown[]) => viaHost('resolve')(setting.cwd, ...parts);

export const path = {
  sep: '/',
  delimiter: ':',
  resolve,
  relative: (from: unknown, to: unknown) => viaHost('relative')(resolve(from), resolve(to)),
  join: viaHost('join'),
  dirname: viaHost('dirname'),
  basename: viaHost('basename'),
  extname: viaHost('extname'),
  normalize: viaHost('normalize'),
  isAbsolute: viaHost('isAbsolute'),
  parse: viaHost('parse'),
  format: viaHost('format'),
};
