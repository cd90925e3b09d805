import { createContext, Script } from 'node:vm';
import { Undetermined } from './errors.js';

/** The longer second try keeps a busy machine from passing for a runaway pattern. */
const TRIES_MS = [25, 200];

let runner: { script: Script; context: { task?: () => unknown } } | undefined;

const MOST_STEPS = 2e6;
/** A repeated group, a back-reference, or a look behind. */
const HARD_TO_BOUND = /\)[*+{]|\\[1-9k]|\(\?</;

const ESCAPE_OR_CLASS = /\\[^1-9k]|\[(?:\\.|[^\]\\])*\]/gs;

/**
 * The length of text up to which a pattern surely ends at once, and so needs no time limit, which costs a thread.
 * A match may start anywhere, each repeat may stop anywhere, and each `?` or `|` doubles the ways to try.
 */
export function quickLength(pattern: string): number {
  const outline = pattern.replace(ESCAPE_OR_CLASS, '.');
  if (HARD_TO_BOUND.test(outline)) return -1;
  const count = (signs: RegExp) => outline.match(signs)?.length ?? 0;
  const starts = /^\^[^|]*$/.test(outline) ? 0 : 1;
  const ways = MOST_STEPS / (pattern.length + 1) / 2 ** count(/[?|]/g);
  return Math.floor(ways ** (1 / Math.max(1, starts + count(/[*+{]/g)))) - 1;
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
  throw new Undetermined({ code: 'slow-pattern', data: {} });
}
