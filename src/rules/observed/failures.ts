import { base } from '../../../probes/base.js';
import { choice } from '../../../probes/choice.js';
import { configured } from '../../../probes/configured.js';
import { endedWell, failed, findCall, getsFar, isFrom, isRefused, type ObservedCall } from '../../core/calls.js';
import type { Observation } from '../../core/observation.js';
import type { Call, Field } from '../../core/report.js';
import type { Examination } from '../../core/rule.js';
import { holdsWords } from '../../core/traces.js';
import { leavesOf, own } from '../../json/values.js';
import { clip } from '../../text/words.js';
import { causeKey, filledKeys, getsSubject, observedCalls } from './answers.js';
import { blameIn, blamesSurroundings } from './refusal-words.js';
import { isOutage, isRemarkKey, namesField } from './words.js';

export const errorWords = ({ message, hiddenFailure, statusMessage }: Observation): string =>
  hiddenFailure ?? message ?? statusMessage ?? '';

/** An error's words as the end of a sentence. */
export const saying = (words: string): string =>
  words ? `: ${clip(words.replace(/\s+/g, ' ').trim(), 200).replace(/[.!]$/, '')}` : '';

/** The code gave up before it asked anything of its upstream, so neither the network nor a made-up answer is to blame. */
export const isBeforeAnyRequest = ({ requests }: Observation): boolean => requests?.length === 0;

/** Whether a call ended with an error, or passed one off as a success before it had done anything. */
export function gaveUp(call: ObservedCall): boolean {
  const { observed } = call;
  if (call.upstream) return false;
  const { outcome, hiddenFailure } = observed;
  return (outcome === 'empty' && hiddenFailure !== undefined && isBeforeAnyRequest(observed)) || failed(call);
}

export const absentFields = ({ fields }: Examination, call: Call): Field[] =>
  fields.filter(({ listedName }) => own(call.arguments, listedName) === undefined);

const hasAllOf = (call: Call, other: Call, names = Object.keys(other.arguments ?? {})) =>
  names.every((name) => JSON.stringify(own(call.arguments, name)) === JSON.stringify(own(other.arguments, name)));

const failsAlike = (a: ObservedCall, b: ObservedCall) =>
  a.observed.outcome === 'requested' &&
  a.observed.message !== undefined &&
  causeKey(a.observed) === causeKey(b.observed);

/** The calls that work, and have all that a failing one has. */
export const fullerCalls = (examination: Examination, call: ObservedCall): ObservedCall[] =>
  observedCalls(examination).filter(
    (other) =>
      getsFar(other) &&
      !other.upstream &&
      hasAllOf(other, call) &&
      other.observed !== call.observed &&
      !failsAlike(other, call),
  );

/** Whether a call that names no subject ends well with no request and no result, where a fuller one does the work. */
function doesNothing(examination: Examination, call: ObservedCall): boolean {
  const { observed } = call;
  if (!endedWell(observed) || !isBeforeAnyRequest(observed) || getsSubject(examination, call)) return false;
  if (observed !== findCall(examination, base)?.observed) return false;
  const isExcuse = observed.rowCount === 1 && filledKeys(observed.rows?.[0]).some(isRemarkKey);
  return fullerCalls(examination, call).some(
    (fuller) => observed.outcome === 'empty' || (isExcuse && !isBeforeAnyRequest(fuller.observed)),
  );
}

/** Whether the words of an error ask for fields, and for none that the call sent. */
function asksForAbsent(examination: Examination, call: ObservedCall): boolean {
  const words = errorWords(call.observed);
  const named = examination.fields.filter(({ name }) => namesField(words, name));
  const absent = absentFields(examination, call);
  const names = named.map(({ name }) => name);
  return named.length > 0 && named.every((field) => absent.includes(field)) && blameIn(words, names) === 'missing';
}

/** Whether an invited call fails for its arguments, and not for the upstream, the set-up or a value that we made up. */
export function failsForInput(examination: Examination, call: ObservedCall): boolean {
  const { observed, invited, route } = call;
  // A predicted refusal has its finding already, and so has a failing call from the config.
  if (
    !invited ||
    route === 'platform' ||
    !(gaveUp(call) || doesNothing(examination, call)) ||
    isRefused(call) ||
    isFrom(call, configured)
  )
    return false;
  if (!examination.allows(call)) return false;
  const words = errorWords(observed);
  const names = examination.fields.map(({ name }) => name);
  const isOwnDoing = isBeforeAnyRequest(observed) || !(isOutage(words) || blamesSurroundings(words, names));
  const isQuoted = (name: string) => leavesOf(own(call.arguments, name)).some((leaf) => holdsWords(words, leaf));
  // An error that repeats a made-up value is about that value, whatever a fuller call does with it.
  const quoted = examination.madeUpIn(call).filter(isQuoted);
  if (!examination.model && quoted.length > 0) return asksForAbsent(examination, call);
  // An Actor may skip a bad value and then ask for another field. If the minimal call lacks that value, we brought the failure on.
  if (quoted.some((name) => own(findCall(examination, base)?.arguments, name) === undefined)) return false;
  if (fullerCalls(examination, call).length > 0) return isOwnDoing;
  if (observed.outcome === 'crashed' || observed.isUpstreamMadeUp) return false;

  const made = observedCalls(examination).filter((other) => !other.upstream);
  const working = made.filter(getsFar);
  const isTried = (name: string) => working.some((other) => hasAllOf(other, call, [name]));
  if (!examination.madeUpIn(call).every(isTried)) return asksForAbsent(examination, call);
  if (observed.outcome === 'refused') return true;
  if (working.length > 0) return isOwnDoing && (isBeforeAnyRequest(observed) || isFrom(call, choice));
  // With no call that works, the arguments are shown to matter only where other arguments fail otherwise.
  const failsOtherwise = made.some((other) => gaveUp(other) && causeKey(other.observed) !== causeKey(observed));
  return isBeforeAnyRequest(observed) && failsOtherwise && !blamesSurroundings(words, names);
}

export const failAdvice = (inPython = false): string =>
  `End with \`Actor.fail(${inPython ? 'status_message=' : ''}message)\`, since the agent is not shown the log.`;
