import type { Examination } from '../core/rule.js';
import { failsForInput } from '../rules/listed-call-fails.js';
import { answerOf, endedWell, type ObservedCall, observedCalls, saysWhy } from '../rules/observed/answers.js';
import { isOutage } from '../rules/observed/words.js';
import { clip } from '../text/words.js';

function doubtAbout(examination: Examination, call: ObservedCall): string | undefined {
  const { observed } = call;
  if (observed.outcome === 'timed-out') return 'it did not end in time';
  if (endedWell(observed) && answerOf(examination, observed) === 'unclear' && !saysWhy(examination, observed))
    return 'it gave one row unlike the usual ones; if that row explains, name its field as "noticeField" in the config';
  if (observed.outcome !== 'failed' || call.probe === 'upstream-down') return undefined;
  if (call.probe === 'blank' && observed.message && !isOutage(observed.message)) return undefined;
  if (failsForInput(examination, call) || (examination.model && saysWhy(examination, observed))) return undefined;
  return `it failed, and perhaps not for its arguments: ${clip(observed.message ?? 'it gave no reason', 200)}`;
}

/** Marks as "could not tell" each observed call that is neither a pass nor a finding. It comes just before `judge`. */
export function markUnclearCalls(examination: Examination): void {
  const doubts = observedCalls(examination).map((call) => ({ call, doubt: doubtAbout(examination, call) }));
  for (const { call, doubt } of doubts) call.undetermined = doubt;
}
