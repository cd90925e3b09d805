import { isAbsolute } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Frame, ThrowEvent } from './protocol.js';

const FRAME = /^\s+at (?:async )?(?:.*? \()?(.+?):(\d+):(\d+)\)?$/gm;

export const pathOf = (place: string): string => (place.startsWith('file:') ? fileURLToPath(place) : place);

/** The frames of a stack trace. Those of Node itself keep their `node:` names. */
export const framesIn = (stack = ''): Frame[] =>
  Array.from(stack.matchAll(FRAME), ([, place = '', line, column]) => ({
    file: pathOf(place),
    line: Number(line),
    column: Number(column),
  }));

export const isOwnCode = ({ file }: Frame): boolean => isAbsolute(file) && !/[\\/]node_modules[\\/]/.test(file);

/** The frames of the calls that led to `callee`. */
export function callersOf(callee: (...args: never[]) => unknown): Frame[] {
  const holder: { stack?: string } = {};
  Error.captureStackTrace(holder, callee);
  // The frames of those who await it are left out: `Actor.main` ends a run, and not the line that awaits it.
  return framesIn(holder.stack?.split(/\n\s+at async /)[0]);
}

export function throwEvent(error: unknown): ThrowEvent {
  if (!(error instanceof Error))
    return {
      kind: 'throw',
      name: 'Error',
      message: require('node:util').format(error),
      frames: [],
      isDeliberate: true,
    };
  const name = error.name === 'Error' ? error.constructor.name : error.name;
  return { kind: 'throw', name, message: String(error.message), frames: framesIn(error.stack) };
}
