import { createContext, Script } from 'node:vm';
import { Undetermined } from './errors.js';

/** The longer second try keeps a busy machine from passing for a runaway pattern. */
const TRIES_MS = [25, 200];

let runner: { script: Script; context: { task?: () => unknown } } | undefined;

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
