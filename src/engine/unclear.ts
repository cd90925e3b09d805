import { minimal } from '../../probes/minimal.js';
import { typical } from '../../probes/typical.js';
import { endedWell, findCall, isFrom, isObserved, isPlainCall, type ObservedCall, works } from '../core/calls.js';
import type { Observation } from '../core/observation.js';
import type { Call } from '../core/report.js';
import type { Examination, Execution } from '../core/rule.js';
import type { Doubt } from '../doubts/index.js';
import { answerOf, saysWhy } from '../rules/observed/answers.js';
import { errorWords, failsForInput, isBeforeAnyRequest } from '../rules/observed/failures.js';
import { authStatusIn, isOutage } from '../rules/observed/words.js';
import { sameCallKey } from './select-calls.js';

const hasEnding = ({ outcome }: Observation) => !['transport-failed', 'timed-out', 'still-running'].includes(outcome);

const isIdleRun = ({ outcome, requests }: Observation) => outcome === 'empty' && requests?.length === 0;

const noEnding = ({ id, observed }: ObservedCall): Doubt => ({
  code: 'no-ending',
  data: { call: id, words: observed.message },
});

function failureDoubt(examination: Examination, call: ObservedCall): Doubt {
  const words = errorWords(call.observed) || undefined;
  const status = call.observed.httpStatus === 401 ? 401 : authStatusIn(words);
  if (status) return { code: 'unauthorized', data: { status, words } };
  return {
    code: examination.madeUpIn(call).length > 0 && !isOutage(words) ? 'made-up-value' : 'unclear-failure',
    data: { words },
  };
}

/** Why a call that was really made is neither a pass nor a finding, if so. */
export function whyCallIsUnclear(examination: Examination, call: Call): Doubt | undefined {
  if (!isObserved(call)) return call.observed?.doubt;
  const { observed } = call;
  // What the code makes of a made-up answer, or of an input that no agent can send, is only evidence for other calls.
  if (!isPlainCall(call)) return undefined;
  // An SDK reports its own server's bad result as an error, and that has a finding.
  if (observed.malformed || observed.outputFault) return undefined;
  if (!hasEnding(observed)) return noEnding(call);
  if (endedWell(observed))
    return answerOf(examination, call) === 'unclear' && !saysWhy(examination, call)
      ? { code: 'unclear-row' }
      : undefined;
  const isOwnRefusal = isBeforeAnyRequest(observed) || !call.invited || failsForInput(examination, call);
  return observed.outcome === 'failed' && !isOwnRefusal ? failureDoubt(examination, call) : undefined;
}

/**
 * Why an execution does not show whether the target's first call works, if it does not.
 * `isFailureProven` says that a rule has found an error in what was observed, which is an answer too.
 */
export function whyUnchecked(
  examination: Examination,
  execution: Execution,
  isFailureProven: boolean,
): Doubt | undefined {
  const { control, leftOut, isListOnly, depth, doubt } = execution;
  if (doubt) return doubt;
  const made = [...examination.calls.values()].filter((call): call is ObservedCall => call.observed !== undefined);
  const least = findCall(examination, minimal);
  const isLeast = (call: Call) =>
    isListOnly ? isFrom(call, minimal) : least && sameCallKey(examination, call) === sameCallKey(examination, least);
  if (leftOut.some(isLeast) || (leftOut.length > 0 && made.length === 0))
    return { code: 'plan-shortened', data: { leftOut: leftOut.length } };
  const endless = made.find((call) => !hasEnding(call.observed) && (depth === 'live' || isFrom(call, minimal)));
  if (endless) return endless.observed.doubt ?? noEnding(endless);
  if (isListOnly || isFailureProven) return undefined;

  const first = made.find((call) => isFrom(call, typical)) ?? least ?? made[0];
  // A call that works says nothing about the minimal one, where that could not be judged.
  if (least?.observed?.doubt) return least.observed.doubt;
  if (control) {
    // Code that says why it did nothing with a made-up value has turned that value down, if politely.
    const isIdle =
      examination.model && examination.madeUpIn(control).length > 0 && works(control) && isIdleRun(control.observed);
    return isIdle && saysWhy(examination, control)
      ? { code: 'made-up-value', data: { words: control.observed.statusMessage } }
      : undefined;
  }
  if (!first?.observed) return examination.doubt ?? { code: 'nothing-sent' };
  if (first.observed.doubt) return first.observed.doubt;
  if (first.observed.outcome === 'needs-input') return undefined;
  return isObserved(first) ? failureDoubt(examination, first) : undefined;
}
