import { isDeepStrictEqual } from 'node:util';
import type { Examination, Rule } from '../core/rule.js';
import { clip, plural } from '../text/words.js';
import { answerOf, controlOf, endedWell, type ObservedCall, observedCalls, saysWhy } from './observed/answers.js';
import { isRemarkKey } from './observed/words.js';

/** Rows that lack nothing of the control's show that the upstream was not needed. A remark in a row owns up. */
function rowsHideOutage(examination: Examination, { observed }: ObservedCall): boolean {
  const control = controlOf(examination)?.observed;
  const filled = (rows: unknown[] = []) =>
    new Set(rows.flatMap((row) => Object.entries(row ?? {}).flatMap(([key, value]) => (value ? [key] : []))));
  const [keys, usualKeys] = [filled(observed.rows), filled(control?.rows)];
  const isRemark = (key: string) => key === examination.settings.noticeField || isRemarkKey(key);
  if ([...keys].some((key) => isRemark(key) && !usualKeys.has(key))) return false;
  return observed.rowCount !== control?.rowCount || !isDeepStrictEqual(keys, usualKeys);
}

/** The failure that a call passed off as a success, in words that follow "reports success". */
export function swallowedIn(examination: Examination, call: ObservedCall): string | undefined {
  const { observed } = call;
  const { hiddenFailure, rowCount = 0 } = observed;
  if (!endedWell(observed)) return undefined;
  const failure = hiddenFailure && `after a failure: ${clip(hiddenFailure, 200).replace(/\.$/, '')}`;
  if (!examination.model) return failure;
  const answer = answerOf(examination, observed);
  if (answer === 'reason' || answer === 'unclear' || saysWhy(examination, observed)) return undefined;
  if (call.probe !== 'upstream-down') return failure;
  const isHidden = answer === 'nothing' || rowsHideOutage(examination, call);
  return isHidden ? `with its upstream down, gives ${plural(rowCount, 'row')} and says nothing of it` : undefined;
}

export const swallowedFailure: Rule = {
  severity: 'error',
  summary: 'A failure is reported as a success.',
  *find(examination) {
    const causes = new Set<string>();
    for (const call of observedCalls(examination)) {
      const failure = swallowedIn(examination, call);
      if (failure === undefined || causes.has(failure.replace(/\d+/g, ''))) continue;
      causes.add(failure.replace(/\d+/g, ''));
      yield {
        field: call.field,
        message: `It reports success ${failure}.`,
        advice: examination.model
          ? 'End the run with `Actor.fail(reason)`, or say what went wrong in the status message. Do not call `Actor.exit()` in a `finally` block.'
          : 'Set `isError: true` on the result, so that the agent does not take the error for the answer.',
        call,
      };
    }
  },
};
