import type { RunFacts, Thrown } from '../../core/run.js';
import type { Doubt } from '../../doubts/index.js';
import type { Guess, RawError, Trace } from '../protocol.js';
import { UNPARSABLE } from './loader.js';
import { limitIn } from './machine.js';
import type { Frame } from './places.js';

export interface Interpreter {
  framesIn(stack: string): Frame[];
  unparsable: readonly Thrown[];
  /** Whether the Actor's schema has any field. */
  hasFields: boolean;
}

/** Authors know these errors by the words that Node has for them. */
const NODE_WORDS: [RegExp, string][] = [
  [/cannot read property '(.*?)' of (undefined|null)/g, "Cannot read properties of $2 (reading '$1')"],
  [/cannot read property of (undefined|null)/g, 'Cannot read properties of $1'],
  [/cannot set property '(.*?)' of (undefined|null)/g, "Cannot set properties of $2 (setting '$1')"],
  [/'([\w$]+)' is not defined/g, '$1 is not defined'],
  [/\brequir\$ is not defined/g, 'require is not defined in ES module scope, you can use import instead'],
  [/\bmodul\$ is not defined/g, 'module is not defined in ES module scope'],
  [/\bexport\$ is not defined/g, 'exports is not defined in ES module scope'],
  [/\b__(dir|file)name is not defined/g, '$& in ES module scope'],
  [/^Cannot read properties of (\w+) \(reading 'Symbol.iterator'\)/g, '$1 is not iterable'],
  [/^cannot convert to object$/g, 'Cannot convert undefined or null to object'],
];

const inNodeWords = (text: string) =>
  NODE_WORDS.reduce((worded, [pattern, words]) => worded.replace(pattern, words), text);

const innermost = (frames: Frame[]) => frames.find((frame) => frame.location)?.location;

function thrownOf({ name, message, stack, isFromEngine }: RawError, { framesIn, unparsable }: Interpreter): Thrown {
  const ofParser = message.startsWith(UNPARSABLE) ? unparsable[Number(message.slice(UNPARSABLE.length))] : undefined;
  const frames = framesIn(stack);
  const callee = message === 'not a function' && frames[0]?.callee;
  const words = callee ? `${callee.replace(/^import_\w+\.(default\.)?/, '')} is not a function` : inNodeWords(message);
  return (
    ofParser ?? {
      name,
      message: words,
      location: innermost(frames),
      isDeliberate: !isFromEngine && !!frames[0]?.location,
    }
  );
}

/** The doubt about one stretch of a run, before or after its first request, given whether the stretch went wrong. */
function doubtOfGuesses(guesses: Guess[], wentWrong: boolean, error?: RawError): Doubt | undefined {
  const first = (kind: Guess['kind']) => guesses.find((guess) => guess.kind === kind);
  const steering = first('input');
  if (steering) return { code: 'input-through-missing', data: { name: steering.name } };
  const suspect = wentWrong && (first('value') ?? (error?.isFromEngine && first('call')));
  return suspect ? { code: 'depends-on-missing', data: { name: suspect.name } } : undefined;
}

/** The engine's error inside a stand-in or a package is more likely the sandbox's fault than the author's. */
function doubtOfError({ name, message, stack, isFromEngine }: RawError, { framesIn }: Interpreter): Doubt | undefined {
  const limit =
    name === 'InternalError' || name === 'Error' ? limitIn(message === 'null' ? 'out of memory' : message) : undefined;
  if (limit) return { code: 'sandbox-limit', data: { limit } };
  // A stand-in may be a plain function where the real one can follow `new`.
  const isOutside = !framesIn(stack)[0]?.location || message.endsWith('not a constructor');
  const isOurs = isFromEngine && name !== 'SyntaxError' && isOutside;
  return isOurs ? { code: 'sandbox-failed', data: { reason: `${name}: ${message}` } } : undefined;
}

function doubtBeforeRequest(trace: Trace, interpreter: Interpreter): Doubt | undefined {
  const { error, exitCode, ending } = trace;
  const hasRequest = trace.requests.length > 0;
  const hasWork = hasRequest || trace.rowCount > 0;
  const early = trace.guesses.filter((guess) => !guess.isAfterRequest);
  // The code may have caught the sandbox's own refusal to give it more memory.
  if (trace.log.includes('InternalError: out of memory') || trace.statusMessage?.endsWith('out of memory'))
    return { code: 'sandbox-limit', data: { limit: 'memory' } };
  if (trace.isServer && !hasWork && ending !== 'exit') return { code: 'only-a-server' };
  const ofStandIn =
    (!hasRequest && error && doubtOfError(error, interpreter)) ||
    doubtOfGuesses(early, !hasRequest && (exitCode !== 0 || !hasWork || !!error), error);
  if (ofStandIn) return ofStandIn;
  // Code that is plainly at work on something else ignores its input. Any other may get it by a way that is not seen.
  const isPlainlyAtWork =
    early.every(({ kind }) => kind === 'call') &&
    (trace.rowCount > 0 || trace.requests.some(({ method }) => method !== 'CALL'));
  const isUnread = interpreter.hasFields && !trace.hasReadInput && !isPlainlyAtWork;
  if (isUnread && (exitCode === 0 || hasRequest)) return { code: 'input-never-read' };
  return !hasWork && (ending === 'cap' || trace.isWaiting) ? { code: 'never-ends' } : undefined;
}

/** Whether the ending, after the first request, may be a stand-in's doing. */
function isEndingUnsure({ requests, error, exitCode, rowCount, guesses }: Trace, interpreter: Interpreter): boolean {
  if (requests.length === 0) return false;
  const wentWrong = exitCode !== 0 || rowCount === 0 || error !== undefined;
  return Boolean((error && doubtOfError(error, interpreter)) || doubtOfGuesses(guesses, wentWrong, error));
}

export function factsOf(trace: Trace, interpreter: Interpreter): RunFacts {
  const { ending, exitCode, error, rows, rowCount } = trace;
  const isStopped = ending === 'cap' || (ending === 'idle' && trace.isWaiting) || isEndingUnsure(trace, interpreter);
  const outcome = isStopped
    ? { status: 'STOPPED' }
    : {
        status: exitCode === 0 ? 'SUCCEEDED' : 'FAILED',
        exitCode,
        thrown: error && thrownOf(error, interpreter),
        exitAt: innermost(interpreter.framesIn(trace.exitStack ?? '')),
      };
  return {
    ...outcome,
    statusMessage: trace.statusMessage && inNodeWords(trace.statusMessage),
    crawl: trace.crawl,
    rows,
    rowCount: rowCount > rows.length ? rowCount : undefined,
    records: trace.records,
    charges: trace.charges,
    log: inNodeWords(trace.log),
    requests: trace.requests,
    isUpstreamMadeUp: trace.requests.length > 0,
    reads: trace.reads,
    // A run that was cut short before it asked for its input might have read any of it.
    readsAll: trace.readsAll || (!trace.hasReadInput && outcome.status !== 'SUCCEEDED'),
    doubt: doubtBeforeRequest(trace, interpreter),
  };
}
