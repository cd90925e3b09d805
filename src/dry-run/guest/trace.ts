import type { Call, Ending, Guess, Setting, Trace } from '../protocol.js';
import { describeError, errorInFlight } from './errors.js';
import { callHost, stringify } from './host.js';

export const MOST_ROWS = 100;
const MOST_ROWS_COUNTED = 1000;

export const setting: Setting = { now: 0, cwd: '/', argv: [], variables: {}, majors: {} };

export const trace: Trace = {
  ending: 'idle',
  exitCode: 0,
  rows: [],
  rowCount: 0,
  records: [],
  charges: [],
  log: '',
  requests: [],
  isWaiting: false,
  hasReadInput: false,
  reads: [],
  readsAll: false,
  unsetVariables: [],
  guesses: [],
  isServer: false,
};

export const openGuesses = new Set<Guess>();

export function addOnce(list: string[], item: string): void {
  if (!list.includes(item)) list.push(item);
}

export function addRow(row: unknown): void {
  if (++trace.rowCount <= MOST_ROWS) trace.rows.push(row);
  else if (trace.rowCount > MOST_ROWS_COUNTED) end('cap');
}

/** The host keeps the first trace that it gets and interrupts the code, so nothing after this counts. */
export function end(ending: Ending, facts: Partial<Trace> = {}): void {
  const distinct = new Map([...openGuesses].map((guess) => [stringify(guess), guess]));
  callHost('end', { ...trace, ...facts, ending, guesses: [...distinct.values()] });
}

/** Notes the caller's place and any error on its way out now, since the exit itself may come later. */
export function prepareExit(exitCode: number, exitStack = new Error().stack): () => void {
  const leaving = errorInFlight();
  const facts = { exitCode, exitStack, error: leaving && describeError(leaving.error) };
  return () => end('exit', facts);
}

export const crash = (error: unknown, exitCode = 1): void => end('exit', { exitCode, error: describeError(error) });

let call: Call | undefined;
const waiting: ((call: Call) => void)[] = [];

/** Every call has the same past up to the first use of this, so that is where the host takes its snapshot. */
export const whenCalled = (): Promise<Call> =>
  call ? Promise.resolve(call) : new Promise((resolve) => waiting.push(resolve));

export const needsCall = (): boolean => waiting.length > 0;

export function begin(given: Call): void {
  call = given;
  for (const resume of waiting.splice(0)) resume(given);
}
