import type { AttemptedRequest, Charge, Upstream } from '../core/run.js';
import type { JsonObject } from '../json/values.js';

/** The names that scripts have in the sandbox's stack traces. */
export const SCRIPTS = { actor: 'actor.js', standIns: 'stand-ins.js', library: 'library.js' } as const;

export const BLANK_STATE = 'stand-ins.state';

/** The global through which the rewritten bundle reaches the sandbox. */
export const HOOKS = '__firstcall';

/** Where the repository seems to be, whatever its real path is. */
export const VIRTUAL_ROOT = '/usr/src/app';

/** What is fixed before the Actor's first line runs. */
export interface Setting {
  now: number;
  cwd: string;
  argv: string[];
  variables: Record<string, string>;
  /** The major version of each package that package.json names. */
  majors: Record<string, number>;
  /** package.json asks for an SDK whose members are all known. */
  isSdkKnown?: boolean;
}

export interface Call {
  input: JsonObject;
  upstream?: Upstream;
}

export interface RawError {
  name: string;
  message: string;
  stack: string;
  /** The JavaScript engine made it, and no `new` in any code. */
  isFromEngine: boolean;
}

/** A use of something that the sandbox could only pretend to have. */
export interface Guess {
  /** The package or API. */
  name: string;
  /** `input`: it was given part of the input. `value`: its result was used as data. `call`: it was only called. */
  kind: 'input' | 'value' | 'call';
  isAfterRequest: boolean;
}

/** `idle`: nothing was left to do. `cap`: the run made more requests or set more timers than are followed. */
export type Ending = 'exit' | 'idle' | 'cap';

/** What the sandbox saw, before places are traced to the source and doubts are weighed. */
export interface Trace {
  ending: Ending;
  exitCode: number;
  exitStack?: string;
  error?: RawError;
  statusMessage?: string;
  crawl?: { succeeded: number; failed: number };
  rows: unknown[];
  rowCount: number;
  records: string[];
  charges: Charge[];
  log: string;
  requests: AttemptedRequest[];
  /** The process would still be running, or waiting for an answer. */
  isWaiting: boolean;
  hasReadInput: boolean;
  reads: string[];
  readsAll: boolean;
  unsetVariables: string[];
  guesses: Guess[];
  isServer: boolean;
  /** A library that the run needed and did not have. */
  wantedLibrary?: string;
}

/** Syntax that QuickJS lacks, or that would ask it for a module, and so is compiled away. */
export const UNSUPPORTED = { using: false, decorators: false, 'dynamic-import': false, 'import-attributes': false };

export const URL_PARTS = 'href origin protocol username password host hostname port pathname search hash'.split(' ');

/** What `require`, `module` or `exports` is renamed to in an ES module. It is as long, so that places stay true. */
export const outOfScope = (name: string): string => `${name.slice(0, -1)}$`;
