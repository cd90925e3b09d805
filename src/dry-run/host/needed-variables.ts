// Finds, by trying, the variables that the code insists on. The author may have set any of them in Apify Console.
import type { Doubt } from '../../doubts/index.js';
import type { Trace } from '../protocol.js';
import { EMPTY_JSON, holdsStandIn, isCredential, mayBeSet, standInsFor, type Variables } from './variables.js';

const MOST_ROUNDS = 6;
const MOST_NAMES = 40;

/** A run, with the variables that were given stand-in values for it. */
export interface Attempt {
  standIns: Variables;
  trace: Trace;
  /** Unset variables that change how it ends, though no stand-in makes it work. */
  telling?: string[];
}

const lastWords = ({ error, statusMessage, log }: Trace) =>
  error?.message ?? statusMessage ?? log.trimEnd().split('\n').slice(-2).join('\n');

/** The run got nowhere, or it ended by asking for a variable. */
function isEarlyEnd(trace: Trace): boolean {
  const { requests, rowCount, exitCode, error, unsetVariables } = trace;
  if (requests.length === 0 && (exitCode !== 0 || rowCount === 0)) return true;
  return (exitCode !== 0 || error !== undefined) && unsetVariables.some((name) => lastWords(trace).includes(name));
}

/** Two runs with the same mark got equally far. */
const markOf = (trace: Trace) =>
  isEarlyEnd(trace)
    ? JSON.stringify([trace.exitCode, trace.exitStack, trace.error?.stack, trace.error?.message ?? trace.statusMessage])
    : '';

export type Attempter = (standIns: Variables) => Promise<Attempt>;
type Filter = (name: string, trace: Trace) => boolean;

const addedTo = (before: Attempt, after: Attempt) =>
  Object.keys(after.standIns).filter((name) => !Object.hasOwn(before.standIns, name));

/** The fewest unset variables that change how a run ends, or undefined if none do. */
async function getPast(attempt: Attempter, stuck: Attempt, isCandidate: Filter): Promise<Attempt | undefined> {
  const isStuck = ({ trace }: Attempt) => markOf(trace) === markOf(stuck.trace);
  let next = stuck;
  // One test may read a second variable only once the first is set.
  for (let round = 0; isStuck(next); round++) {
    const { standIns, trace } = next;
    const more = trace.unsetVariables.filter((name) => mayBeSet(name) && isCandidate(name, trace)).slice(-MOST_NAMES);
    if (more.length === 0 || round === MOST_ROUNDS) return undefined;
    next = await attempt({ ...standIns, ...standInsFor(more, lastWords(trace)) });
  }
  const added = addedTo(stuck, next);
  for (const name of added.length > 1
    ? added.toSorted((a, b) => Number(isCredential(a)) - Number(isCredential(b)))
    : []) {
    const { [name]: _, ...others } = next.standIns;
    const fewer = await attempt(others);
    if (!isStuck(fewer)) next = fewer;
  }
  return next;
}

async function getFar(attempt: Attempter, first: Attempt, isCandidate: Filter): Promise<Attempt> {
  let best = first;
  for (let round = 0; round < MOST_ROUNDS && isEarlyEnd(best.trace); round++) {
    const next = await getPast(attempt, best, isCandidate);
    if (!next) break;
    best = next;
  }
  return best;
}

/** Only a credential, or a variable that the code asks for by name, is added for one call. Any other may hide its fault. */
export async function attemptWithVariables(attempt: Attempter, standIns: Variables): Promise<Attempt> {
  return getFar(
    attempt,
    await attempt(standIns),
    (name, trace) => isCredential(name) || lastWords(trace).includes(name),
  );
}

/** For the form's own input, any variable is kept that makes it work or lets the code reach its input. */
export async function attemptExample(attempt: Attempter): Promise<Attempt> {
  const likely = await attemptWithVariables(attempt, {});
  const any = await getFar(attempt, likely, () => true);
  const isNoBetter = isEarlyEnd(any.trace) && (likely.trace.hasReadInput || !any.trace.hasReadInput);
  return isNoBetter ? { ...likely, telling: addedTo(likely, any) } : any;
}

/** An early end is the input's doing only if its words say so, or if another input gets past it. */
export function doubtOfVariables({ standIns, trace }: Attempt, example: Attempt): Doubt | undefined {
  if (!isEarlyEnd(trace) || trace.requests.length > 0) return undefined;
  const [names, words] = [Object.keys(standIns), lastWords(trace)];
  const unset = trace.unsetVariables.filter(mayBeSet);
  const namesField = trace.reads.some((key) => words.toLowerCase().includes(key.toLowerCase()));
  const named = namesField ? [] : [...names, ...unset].filter((name) => words.includes(name));
  const isUnexplained = !namesField && markOf(trace) === markOf(example.trace);
  const mayMatter = (name: string) => isCredential(name) || example.telling?.includes(name);
  const suspects =
    named.length > 0 ? named : isUnexplained || holdsStandIn(words) ? [...names, ...unset.filter(mayMatter)] : [];
  return suspects.length > 0 ? { code: 'variable-needed', data: { names: suspects } } : undefined;
}

/** An error that the author did not throw is no finding if it goes with a variable that is unset, or set to empty JSON. */
export async function doubtOfAccident(attempt: Attempter, stuck: Attempt): Promise<Doubt | undefined> {
  if (stuck.trace.requests.length > 0) return undefined;
  const other = await getPast(attempt, stuck, () => true);
  const empty = Object.keys(stuck.standIns).filter((name) => stuck.standIns[name] === EMPTY_JSON);
  const names = other ? addedTo(stuck, other) : empty;
  return names.length > 0 ? { code: 'variable-needed', data: { names } } : undefined;
}
