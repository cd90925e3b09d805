import { isAbsolute } from 'node:path';
import type { Note, ThrowEvent } from './protocol.js';
import { callersOf, framesIn, isOwnCode, pathOf, throwEvent } from './stack.js';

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
  const scripts = new Map<string, string>();
  const isAuthors = (file?: string) => file !== undefined && file !== __filename && isOwnCode({ file, line: 1 });
  session.connect();
  session.on('Debugger.scriptParsed', ({ params }) => scripts.set(params.scriptId, params.url));
  session.on('Debugger.paused', ({ params }) => {
    const thrown = (params.data ?? {}) as { className?: string; description?: string; uncaught?: boolean };
    const { className: name = 'Error', description = '', uncaught } = thrown;
    const frames = framesIn(description);
    const madeIn = frames.find(({ file }) => isAbsolute(file))?.file;
    const thrownIn = pathOf(scripts.get(params.callFrames[0]?.location.scriptId ?? '') ?? '');
    // Packages throw and catch many errors of their own. One counts if the author's code throws it on.
    if (!isAuthors(madeIn) && !isAuthors(thrownIn)) return;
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
