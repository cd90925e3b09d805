import { isObject } from './host.js';
import { noteGuess } from './unknown.js';

const isBare = (stack: unknown) => typeof stack === 'string' && stack.startsWith('    at ');

/** Takes what the code is about to read a stack from. V8 starts a stack with the error's own words, and QuickJS does not. */
export function withHeading(error: unknown): unknown {
  if (!(error instanceof Error) || !isBare(error.stack)) return error;
  // An error with no message is made to look at its callers, and their frames differ from V8's.
  if (!error.message) noteGuess("V8's stack traces", 'call');
  error.stack = `${error}\n${error.stack?.trimEnd()}`;
  return error;
}

export function captureStackTrace(holder: unknown): void {
  if (isObject(holder) && !(holder instanceof Error)) holder.stack = (withHeading(new Error()) as Error).stack;
}
