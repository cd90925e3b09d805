import type { Guess } from '../protocol.js';
import { isFunction, isObject } from './host.js';
import { holdsInput, isWholeInput, quietly } from './input.js';
import { callService } from './network.js';
import { end, openGuesses, trace } from './trace.js';

const NEVER_THERE = new Set(['then', '__esModule', 'toJSON', 'asymmetricMatch']);
const SERVING = new Set(['listen', 'serve', 'createServer']);
/** Of all of a run's unknowns together. A walk such as `node = node.next` passes it after 200 turns. */
const MOST_LINKS = 20_000;

let links = 0;

/** Each unknown, with the guesses that went into it. */
const unknowns = new WeakMap<object, Guess[]>();

export const isUnknown = (value: unknown): boolean => isFunction(value) && unknowns.has(value);

export function markAsUnknown<T extends object>(value: T): T {
  unknowns.set(value, []);
  return value;
}

/** The guesses of the unknowns among some arguments, which now only help to make another unknown. */
function guessesIn(value: unknown, depth = 3): Guess[] {
  if (isFunction(value)) return unknowns.get(value) ?? [];
  return isObject(value) && depth > 0 ? Object.values(value).flatMap((inner) => guessesIn(inner, depth - 1)) : [];
}

export function noteGuess(name: string, kind: Guess['kind']): Guess {
  const guess = { name, kind, isAfterRequest: trace.requests.length > 0 };
  openGuesses.add(guess);
  return guess;
}

interface Origin {
  /** The package or API. */
  name: string;
  /** The properties that led here. */
  path: string[];
  /** The arguments of each call on the way. */
  calls: unknown[][];
  isResult?: boolean;
  /** It is known to be no client of a service. */
  isLocal: boolean;
  /** What to take back if this turns out to be a step towards a call. */
  guesses: Guess[];
}

function retract(made: Guess[], kind?: Guess['kind']): void {
  for (const guess of made) if (!kind || guess.kind === kind) openGuesses.delete(guess);
}

/** Awaiting a missing package waits for a service, if a client was made first or the call holds part of the input. */
function awaited(origin: Origin): Promise<unknown> {
  const { name, path, calls, guesses, isLocal } = origin;
  const args = calls.flat();
  const runsCode = args.some((arg) => isFunction(arg) && !isUnknown(arg)) && !holdsInput(args);
  const isClient = !isLocal && (calls.length > 1 || holdsInput(args));
  if (!isClient || runsCode || args.some(isWholeInput)) {
    noteGuess(name, holdsInput(args) || (runsCode && !isLocal) ? 'input' : 'value');
    return Promise.resolve(unknownAt({ ...origin, isResult: false, guesses: [] }));
  }
  retract(guesses);
  return callService([name, path.join('.')].filter(Boolean).join(':'), args);
}

function unknownAt(origin: Origin): object {
  const { name, path, calls, isResult, guesses } = origin;
  links += path.length + calls.length;
  // An unknown is never null, so a loop that waits for one to be would run until a limit of the sandbox ends it.
  if (links > MOST_LINKS) {
    links = 0;
    noteGuess(name, 'value');
    end('cap');
  }
  const members = new Map<string | symbol, unknown>();
  function asValue<T>(value: T): T {
    noteGuess(name, 'value');
    return value;
  }
  let promise: Promise<unknown> | undefined;

  function member(key: string | symbol): unknown {
    if (key === Symbol.toPrimitive) return (hint: string) => asValue(hint === 'number' ? 0 : `[${name}]`);
    if (key === Symbol.iterator || key === Symbol.asyncIterator) return () => asValue([].values());
    if (key === Symbol.hasInstance) return () => false;
    if (key === 'prototype') return withGaps(name, {});
    if (key === 'toJSON') return () => `[${name}]`;
    if (isResult && (key === 'then' || key === 'catch' || key === 'finally')) {
      return (...handlers: []) => {
        promise ??= awaited(origin);
        return promise[key as 'then'](...handlers);
      };
    }
    if (typeof key === 'symbol' || NEVER_THERE.has(key)) return undefined;
    retract(guesses, 'value');
    const read = calls.length > 0 ? [noteGuess(name, 'value')] : [];
    return unknownAt({
      ...origin,
      isResult: false,
      path: key === 'default' ? path : [...path, key],
      guesses: [...guesses, ...read],
    });
  }

  function called(args: unknown[]): Guess[] {
    retract(guesses, 'value');
    noteGuess(name, 'call');
    trace.isServer ||= SERVING.has(path.at(-1) ?? '');
    trace.readsAll ||= args.some(isWholeInput);
    return [...new Set([...guesses, ...quietly(() => guessesIn(args))])];
  }

  // biome-ignore lint/complexity/useArrowFunction: an arrow function cannot follow `new`.
  const unknown: object = new Proxy(function () {}, {
    get: (_, key) => (members.has(key) ? members.get(key) : member(key)),
    set: (_, key, value) => Boolean(members.set(key, value)),
    // The bundler copies a module's own keys and inherits from its prototype.
    getPrototypeOf: () => (path.length === 0 && calls.length === 0 ? inherited : Function.prototype),
    apply(_, __, args) {
      const earlier = called(args);
      const given = quietly(() => holdsInput(args)) ? [noteGuess(name, 'input')] : [];
      return unknownAt({ ...origin, calls: [...calls, args], isResult: true, guesses: [...earlier, ...given] });
    },
    construct(_, args, newTarget) {
      const earlier = called(args);
      if (newTarget !== unknown) return Object.create(newTarget.prototype);
      return unknownAt({ ...origin, calls: [...calls, args], isResult: false, guesses: earlier });
    },
  });
  const inherited = new Proxy({}, { get: (_, key) => Reflect.get(unknown, key) });
  unknowns.set(unknown, guesses);
  return unknown;
}

/** Stands for anything that the sandbox lacks. It allows every use, and notes those that may have steered the code. */
export const unknown = (name: string, isLocal = true): object =>
  unknownAt({ name, path: [], calls: [], guesses: [], isLocal });

/**
 * Gives a stand-in an unknown for every member that it lacks, so that a gap never looks like the author's TypeError.
 * Where all that it lacks is known, any other member is undefined, as it is in the real one.
 */
export function withGaps<T extends object>(name: string, standIn: T, gapNames?: string[]): T {
  let last: object = standIn;
  const isRoot = (link: unknown) => link === Object.prototype || link === Function.prototype || !isObject(link);
  while (!isRoot(Object.getPrototypeOf(last))) last = Object.getPrototypeOf(last);
  const gaps = new Proxy(Object.create(Object.getPrototypeOf(last)), {
    get(root, key, receiver) {
      if (typeof key === 'symbol' || key in root || NEVER_THERE.has(key)) return Reflect.get(root, key, receiver);
      if (key === 'default') return standIn;
      if (gapNames && !gapNames.includes(key)) return undefined;
      // Modules take members that they may never use as they load.
      if (trace.hasReadInput || trace.requests.length > 0) noteGuess(`${name}.${key}`, 'value');
      return unknown(`${name}.${key}`);
    },
  });
  Object.setPrototypeOf(last, gaps);
  return standIn;
}
