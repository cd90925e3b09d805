import { callHost, namedError, type Options, parse } from './host.js';
import { libraries } from './libraries.js';
import { hasWrittenFiles, readText } from './node/fs.js';
import { path } from './node/path.js';
import { STAND_INS } from './stand-ins.js';
import { noteGuess, unknown, withGaps } from './unknown.js';

const loaded = new Map<unknown, unknown>();

export const standInNames = (): string[] => Object.keys(STAND_INS);

const createRequire = (file: unknown) => requireFrom(path.dirname(String(file).replace('file://', '')));
loaded.set('module', withGaps('module', { createRequire }));

const builtIns = new Set(callHost('builtInModules'));

/** A stand-in, one of the libraries that come with firstcall, or else an unknown. */
export function load(specifier: string): unknown {
  if (libraries.has(specifier)) return libraries.get(specifier);
  const name = specifier.replace(/^node:/, '');
  const create = Object.hasOwn(STAND_INS, name) ? STAND_INS[name] : undefined;
  const key = create ?? name;
  const isLocal = name !== specifier || builtIns.has(name) || /^[./]/.test(name);
  if (!loaded.has(key)) loaded.set(key, create ? withGaps(name, create()) : unknown(name, isLocal));
  return loaded.get(key);
}

export function notFound(specifier: string): never {
  if (hasWrittenFiles()) noteGuess(`require('${specifier}')`, 'value');
  throw namedError('Error', `Cannot find module '${specifier}'`, { code: 'MODULE_NOT_FOUND' });
}

/** A `require` that the bundler could not follow. */
export function requireFrom(folder: string): (specifier: string) => unknown {
  function require(specifier: string) {
    if (typeof specifier !== 'string') throw namedError('TypeError', 'The "id" argument must be of type string');
    if (specifier.endsWith('.json')) return parse(readText(path.resolve(folder, specifier)));
    if (/^[./]/.test(specifier)) noteGuess(`require('${specifier}')`, 'input');
    return load(specifier);
  }
  return Object.assign(require, { cache: {}, resolve: (specifier: string) => specifier });
}

/** TypeScript that is written as modules and compiled to CommonJS may use `module`. */
export const moduleOf = (filename: string): Options => ({ id: '.', filename, exports: {}, paths: [], parent: null });

export const importMeta = (filename: string, main: boolean): Options => ({
  url: `file://${filename}`,
  filename,
  dirname: path.dirname(filename),
  main,
  resolve: (specifier: string) => new URL(specifier, `file://${filename}`).href,
});
