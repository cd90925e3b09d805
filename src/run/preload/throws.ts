import type { PreloadEvent } from './protocol.js';

/** Whether the first frame of a stack, Node's own aside, is in the Actor's code and not in a library. */
function startsInOwnCode(stack: string): boolean {
  const frame = stack.split('\n').find((line) => /^\s+at .*[\\/].*:\d+/.test(line) && !/[ (]node:/.test(line));
  return frame !== undefined && !frame.includes('node_modules');
}

/** `Actor.exit()` in a `finally` block ends the process before an error can show. Only a debugger sees it go by. */
export function watchThrows(note: (event: PreloadEvent) => void): void {
  const { Session }: typeof import('node:inspector') = require('node:inspector');
  const session = new Session();
  let last: PreloadEvent | undefined;
  session.connect();
  session.on('Debugger.paused', ({ params }) => {
    const { description = '', uncaught = false } = (params.data ?? {}) as { description?: string; uncaught?: boolean };
    if (!startsInOwnCode(description)) return;
    const [error = ''] = description.split('\n');
    last = { kind: 'throw', error, isUncaught: uncaught, passesLibrary: description.includes('node_modules') };
  });
  session.post('Debugger.enable');
  session.post('Debugger.setPauseOnExceptions', { state: 'all' });
  process.on('exit', () => {
    session.disconnect();
    if (last) note(last);
  });
}
