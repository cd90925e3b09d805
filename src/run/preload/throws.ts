import { isAbsolute } from 'node:path';
import type { Note, ThrowEvent } from './protocol.js';
import { callersOf, framesIn, isOwnCode, throwEvent } from './stack.js';

/** The default of ten often ends inside a package, before the author's frame. */
const STACK_FRAMES = 30;

/** Notes an error that ends the process, and a call of `process.exit`. */
export function watchEnding(note: Note): void {
  Error.stackTraceLimit = STACK_FRAMES;
  process.on('uncaughtExceptionMonitor', (error) => note(throwEvent(error)));
  const realExit = process.exit;
  process.exit = function exit(...args) {
    note({ kind: 'exit', frames: callersOf(exit) });
    return realExit.apply(process, args);
  };
}

/** `Actor.exit()` in a `finally` block ends the process before an error can show. Only a debugger sees it go by. */
export function watchCaughtErrors(note: Note): void {
  const { Session }: typeof import('node:inspector') = require('node:inspector');
  const session = new Session();
  let last: ThrowEvent | undefined;
  session.connect();
  session.on('Debugger.paused', ({ params }) => {
    const thrown = (params.data ?? {}) as { className?: string; description?: string; uncaught?: boolean };
    const { className: name = 'Error', description = '', uncaught } = thrown;
    const frames = framesIn(description);
    const innermost = frames.find(({ file }) => isAbsolute(file));
    if (!innermost || !isOwnCode(innermost) || innermost.file === __filename) return;
    const [heading = ''] = description.split(/\n\s+at /);
    last = {
      kind: 'throw',
      name,
      message: heading.replace(/^[\w$]+( \[\w+\])?: /, ''),
      frames,
      mayBeCaught: !uncaught,
    };
  });
  session.post('Debugger.enable');
  session.post('Debugger.setPauseOnExceptions', { state: 'all' });
  process.on('exit', () => {
    session.disconnect();
    if (last) note(last);
  });
}
