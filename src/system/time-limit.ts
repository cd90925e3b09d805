import { createContext, Script } from 'node:vm';
import { Undetermined } from './errors.js';

/** The longer second try keeps a busy machine from passing for a runaway pattern. */
const TRIES_MS = [25, 200];

let runner: { script: Script; context: { task?: () => unknown } } | undefined;

const MOST_STEPS = 2e6;
/** A repeated group, a back-reference, or a look behind. */
const HARD_TO_BOUND = /\)[*+{]|\\[1-9k]|\(\?</;

/** Counts too much, such as a `+` in a class, and never too little. */
const count = (pattern: string, signs: RegExp) => pattern.match(signs)?.length ?? 0;

/**
 * The length of text up to which a pattern surely ends at once, and so needs no time limit, which costs a thread.
 * A match may start anywhere, each repeat may stop anywhere, and each `?` or `|` doubles the ways to try.
 */
export function quickLength(pattern: string): number {
  if (HARD_TO_BOUND.test(pattern)) return -1;
  const ways = MOST_STEPS / (pattern.length + 1) / 2 ** count(pattern, /[?|]/g);
  return Math.floor(ways ** (1 / (count(pattern, /[*+{]/g) + 1))) - 1;
}

/** The least `quickLength` of the patterns anywhere in a schema. */
export function quickLengthIn(schema: unknown): number {
  let least = Infinity;
  for (const [key, inner] of typeof schema === 'object' && schema !== null ? Object.entries(schema) : []) {
    const ofPattern = typeof inner === 'string' ? quickLength : () => -1;
    least = Math.min(least, key.startsWith('pattern') ? ofPattern(inner) : quickLengthIn(inner));
  }
  return least;
}

/** Runs work that applies a user's regular expression, which nothing but a V8 time-out can interrupt. */
export function withinTime<T>(task: () => T): T {
  runner ??= { script: new Script('task()'), context: createContext({}) };
  runner.context.task = task;
  for (const timeout of TRIES_MS) {
    try {
      return runner.script.runInContext(runner.context, { timeout });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    }
  }
  throw new Undetermined('a pattern takes too long to match');
}
