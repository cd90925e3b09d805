import { isDeepStrictEqual } from 'node:util';
import { upstreamDown } from '../../probes/upstream-down.js';
import { upstreamEmpty } from '../../probes/upstream-empty.js';
import { endedWell, isFrom, type ObservedCall } from '../core/calls.js';
import { defineRule, type Examination } from '../core/rule.js';
import type { Upstream } from '../core/run.js';
import { plural, quote } from '../text/words.js';
import {
  answerOf,
  distinctBy,
  filledKeys,
  goodRunOf,
  isDryRun,
  isInPython,
  observedCalls,
  saidBy,
  saysWhy,
} from './observed/answers.js';
import { saying } from './observed/failures.js';
import { endOf } from './observed/source-text.js';
import { isRemarkKey, ownWordsIn } from './observed/words.js';

interface Data {
  isActor: boolean;
  isPython?: true;
  /** The failure that was seen, or else the one that was made up. */
  failure?: string;
  upstream?: Upstream;
  rowCount?: number;
  words?: string;
}

const OUTAGES: Partial<Record<Upstream, string>> = {
  down: 'down',
  'server-error': 'answering 500',
  'rate-limited': 'answering 429',
};

/** Rows that lack nothing of the control's show that the upstream was not needed. A remark in a row owns up. */
function rowsHideOutage(examination: Examination, { observed }: ObservedCall): boolean {
  const good = goodRunOf(examination)?.observed;
  if (!good) return false;
  const [keys, usualKeys] = [new Set(observed.rows?.flatMap(filledKeys)), new Set(good.rows?.flatMap(filledKeys))];
  const isRemark = (key: string) => key === examination.settings.noticeField || isRemarkKey(key);
  if ([...keys].some((key) => isRemark(key) && !usualKeys.has(key))) return false;
  return observed.rowCount !== good.rowCount || !isDeepStrictEqual(keys, usualKeys);
}

/** "Nothing found" is no account of an outage, so the text must differ from that for an upstream that finds nothing. */
function ownsUpToOutage(examination: Examination, call: ObservedCall): boolean {
  const wordsOf = ({ observed }: ObservedCall) => ownWordsIn(saidBy(examination, observed)).join(' ');
  const empties = observedCalls(examination).filter(
    (other) => isFrom(other, upstreamEmpty) && other.observed.outcome === 'empty' && !other.observed.hiddenFailure,
  );
  return saysWhy(examination, call) && !empties.some((other) => wordsOf(other) === wordsOf(call));
}

function swallowedIn(examination: Examination, call: ObservedCall): Omit<Data, 'isActor'> | undefined {
  const { observed, upstream } = call;
  const { hiddenFailure, rowCount, crawl, statusMessage: words } = observed;
  // A throw on an answer that we made up says nothing about the code.
  if (!endedWell(observed) || isFrom(call, upstreamEmpty)) return undefined;
  if (!examination.model) return hiddenFailure === undefined ? undefined : { failure: hiddenFailure };
  if (isFrom(call, upstreamDown)) {
    if (observed.requests?.length === 0 || ownsUpToOutage(examination, call)) return undefined;
    const isHidden = rowCount === 0 || (answerOf(examination, call) === 'results' && rowsHideOutage(examination, call));
    return isHidden ? { upstream, rowCount, words } : undefined;
  }
  const answer = answerOf(examination, call);
  if (answer === 'reason' || answer === 'unclear' || saysWhy(examination, call)) return undefined;
  const failure =
    hiddenFailure ?? (crawl?.failed && rowCount === 0 ? `${plural(crawl.failed, 'request')} failed` : undefined);
  return failure === undefined ? undefined : { failure, words };
}

export const swallowedFailure = defineRule<Data>({
  severity: 'error',
  summary: 'A failure is reported as a success.',
  find(examination) {
    const { model, allows } = examination;
    const faults = observedCalls(examination).flatMap((call) => {
      const swallowed = swallowedIn(examination, call);
      if (!swallowed) return [];
      const severity = isDryRun(examination) || !(model || allows(call)) ? ('warning' as const) : undefined;
      const data = { ...swallowed, isActor: Boolean(model), isPython: isInPython(examination) };
      return [{ severity, field: call.field, location: endOf(examination, call), call, data }];
    });
    // A tool's failures usually all pass through one catch block, however they are worded.
    if (!model) return [faults.find(({ severity }) => !severity) ?? faults[0] ?? []].flat();
    return distinctBy(faults, ({ data }) => data.failure === undefined);
  },
  word({ isActor, isPython, failure, upstream = 'down', rowCount = 0, words }) {
    const ending = words ? `and ends ${quote(words.replace(/\.$/, ''), 100)}` : 'and says nothing of it';
    return {
      message:
        failure === undefined
          ? `With its upstream ${OUTAGES[upstream]}, it reports success, gives ${plural(rowCount, 'row')} ${ending}.`
          : `It reports success after a failure${saying(failure)}.`,
      advice: isActor
        ? `End the run with \`Actor.fail(${isPython ? 'status_message=' : ''}reason)\`, or say what went wrong in the status message. Do not call \`Actor.exit()\` in a \`finally\` block.`
        : 'Set `isError: true` on the result, so that the agent does not take the error for the answer.',
    };
  },
});
