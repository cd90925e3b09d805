import { isDeepStrictEqual } from 'node:util';
import { base } from '../../probes/base.js';
import { blank } from '../../probes/blank.js';
import { bound } from '../../probes/bound.js';
import { hostCalls } from '../../probes/host-calls.js';
import { optional } from '../../probes/optional.js';
import { upstreamEmpty } from '../../probes/upstream-empty.js';
import { urlList } from '../../probes/url-list.js';
import { findCall, isFrom, isObserved, type ObservedCall } from '../core/calls.js';
import { defineRule, type Examination } from '../core/rule.js';
import { own } from '../json/values.js';
import { plural, quote } from '../text/words.js';
import {
  answerOf,
  distinctBy,
  getsSubject,
  goodRunOf,
  isDryRun,
  isInPython,
  observedCalls,
} from './observed/answers.js';
import { failsForInput, isBeforeAnyRequest } from './observed/failures.js';
import { endOf } from './observed/source-text.js';

function isUnexplained(examination: Examination, call: ObservedCall): boolean {
  const { model, fields, madeUpIn } = examination;
  const { outcome, hiddenFailure, crawl } = call.observed;
  // A failure behind the emptiness, and a host's part in it, have rules of their own.
  if (outcome !== 'empty' || hiddenFailure !== undefined || crawl?.failed || isFrom(call, hostCalls, urlList))
    return false;
  if (call.upstream && !isFrom(call, upstreamEmpty)) return false;
  if (answerOf(examination, call) !== 'nothing') return false;
  const least = findCall(examination, base);
  // Where the least call fails for want of a subject, one that adds only settings shows the same fault.
  const isLikeLeast =
    least?.observed === call.observed || (!getsSubject(examination, call) && isBeforeAnyRequest(call.observed));
  if (isObserved(least) && isLikeLeast && failsForInput(examination, least)) return false;
  // In the dry run, `blank-subject` says enough about a blank, and a switch may well turn the output off.
  if (model) return !(isFrom(call, blank, optional) && isDryRun(examination));
  // Another tool's empty list is a fair answer to a blank that it requires be filled, and to a made-up value.
  const asksForNothing =
    isFrom(call, blank) && fields.some(({ name, listedRequired }) => name === call.field && listedRequired);
  const good = goodRunOf(examination);
  const isProven = (name: string) => isDeepStrictEqual(own(good?.arguments, name), own(call.arguments, name));
  return !asksForNothing && !isFrom(call, optional, bound) && madeUpIn(call).every(isProven);
}

export const emptySuccess = defineRule({
  severity: 'warning',
  summary: 'A call succeeds with no rows, and gives no reason.',
  *find(examination) {
    const empties = observedCalls(examination).filter((call) => isUnexplained(examination, call));
    // A blank subject is the least likely way for an agent to get nothing.
    empties.sort((a, b) => Number(isFrom(a, blank)) - Number(isFrom(b, blank)));
    const [call, ...others] = distinctBy(
      empties,
      ({ observed, upstream }) => upstream?.startsWith('empty') || observed,
    );
    if (!call) return;
    const data = {
      arguments: call.arguments,
      isActor: Boolean(examination.model),
      isUpstreamEmpty: call.upstream !== undefined,
      isPython: isInPython(examination),
      words: call.observed.statusMessage,
      calls: others.map(({ id }) => id),
    };
    yield { field: call.field, location: endOf(examination, call), call, data };
  },
  word({ arguments: args, isActor, isUpstreamEmpty, words, calls, isPython: inPython }) {
    const opening = isUpstreamEmpty ? 'When its upstream finds nothing, the run' : quote(args, 100);
    const silence = words ? `and ${quote(words, 100)} does not tell the agent why` : 'and the agent is not told why';
    const alike = calls.length > 0 ? ` The same goes for ${plural(calls.length, 'other call')}.` : '';
    return {
      message: `${opening} succeeds with no ${isActor ? 'rows' : 'results'}, ${silence}.${alike}`,
      advice: isActor
        ? `Say why in the status message, as in \`Actor.exit(${inPython ? 'status_message=' : ''}"No lead scored 90 or more")\`. The agent is shown it, and unlike a row it is never billed.`
        : 'Say in the answer why there is nothing, and what to change.',
    };
  },
});
