import { isAbsolute } from 'node:path';
import type { RunFacts } from '../../core/run.js';
import type { Location } from '../../json/document.js';
import { textIn } from '../../sources/entry-files.js';
import { displayPath } from '../../system/paths.js';
import { isWithin } from '../preload/paths.js';
import type { Frame, HookEvent, ThrowEvent } from '../preload/protocol.js';
import { pathOf } from '../preload/stack.js';
import { eventsOf, withOwnPaths } from './results.js';
import type { Workspace } from './workspace.js';

/** Node prints the place of a syntax error above it, and leaves it out of the stack. */
const SYNTAX_ERROR = /^(\S.*):(\d+)\n.*\n([ \t]*)\^*\n+SyntaxError/m;
/** In a stack, an error's place is where it was made. */
const MAKES_ERROR = /^(new [\w.$]*(Error|Exception|Failure|Fault)\b|\w*Error\()/;
const HOOK_FILE = /[\\/]preload\.cjs$/;

/** What a run's stack traces say of the author's source. */
class Places {
  constructor(private readonly workspace: Workspace) {}

  isOwn({ file }: Frame): boolean {
    const { files, readOnly } = this.workspace;
    const isOurs = [files, ...readOnly].some((folder) => isWithin(file, folder));
    return isOurs && !/[\\/](node_modules|site-packages)[\\/]/.test(file) && !HOOK_FILE.test(file);
  }

  locate({ file, line, column = 1 }: Frame): Location {
    return { file: displayPath(this.workspace.originalOf(file)), line, column };
  }

  /** The source before a frame's place, and from there on. */
  around({ file, line, column = 1 }: Frame): [string, string] {
    const lines = (textIn(file) ?? '').split('\n');
    const current = lines[line - 1] ?? '';
    return [[...lines.slice(0, line - 1), current.slice(0, column - 1)].join('\n'), current.slice(column - 1)];
  }
}

/** Where the author's own code first asked for the end. */
function exitFrame(events: HookEvent[], places: Places): Frame | undefined {
  return eventsOf(events, 'exit')[0]?.frames.find((frame) => places.isOwn(frame));
}

function withSyntaxPlace(event: ThrowEvent, log: string): ThrowEvent {
  const [, place, line, indent = ''] = (event.name === 'SyntaxError' && SYNTAX_ERROR.exec(log)) || [];
  const file = place && pathOf(place);
  // A SyntaxError that the code makes, or that JSON.parse throws, has its place in the stack already.
  if (!file || !isAbsolute(file) || event.frames.some((frame) => frame.file === file)) return event;
  return { ...event, frames: [{ file, line: Number(line), column: indent.length + 1 }], isDeliberate: false };
}

type Ending = Pick<RunFacts, 'thrown' | 'exitAt'>;

interface Outcome {
  hasFailed: boolean;
  hasRows: boolean;
  log: string;
}

export function endingOf(events: HookEvent[], workspace: Workspace, { hasFailed, hasRows, log }: Outcome): Ending {
  const places = new Places(workspace);
  const exit = exitFrame(events, places);
  const exitAt = exit && places.locate(exit);
  const block =
    exit &&
    places
      .around(exit)[0]
      .slice(-800)
      .match(/\b(catch|finally)\b/g)
      ?.at(-1);
  // An error that may have been dealt with counts only if the run ended in the block that it led to.
  const throws = eventsOf(events, 'throw');
  const canCatch = (frame?: Frame) => !frame || !places.isOwn(frame) || /\bcatch\b/.test(places.around(frame).join(''));
  const mayHaveEnded = hasFailed
    ? block !== undefined
    : block === 'finally' && !(hasRows && [exit, throws.at(-1)?.frames[0]].some(canCatch));
  const last =
    throws.findLast(({ mayBeCaught }) => mayBeCaught === undefined) ??
    throws.findLast(({ mayBeCaught }) => !mayBeCaught || mayHaveEnded);
  if (!last) return { exitAt };

  const { name, message, frames, isDeliberate } = withSyntaxPlace(last, log);
  const [innermost] = frames;
  const own = frames.find((frame) => places.isOwn(frame));
  const [before = '', after = ''] = own && own === innermost ? places.around(own) : [];
  return {
    thrown: {
      name,
      message: withOwnPaths(message, workspace),
      location: own && places.locate(own),
      isDeliberate: isDeliberate ?? (/\bthrow\s*$/.test(before.slice(-40)) || MAKES_ERROR.test(after)),
    },
    exitAt,
  };
}
