import { failed, isObserved } from '../core/calls.js';
import type { Call } from '../core/report.js';
import { defineRule, type Examination } from '../core/rule.js';
import { errorWords, saying } from './observed/failures.js';

/** What became of a call, in the config's terms where they have a word for it. Nothing, if that is not known. */
function endingOf({ model, allows }: Examination, call: Call): string | undefined {
  // Offline, all that is known of another server is its listing.
  if (!isObserved(call)) return model ? call.predicted?.verdict : allows(call) ? 'accepted' : 'rejected-by-server';
  const { refusedBy, outcome, hiddenFailure } = call.observed;
  if (refusedBy) return `rejected-by-${refusedBy}`;
  if (['transport-failed', 'timed-out', 'still-running'].includes(outcome)) return undefined;
  if (outcome === 'crashed') return 'ended by a crash';
  if (hiddenFailure === undefined && !failed(call)) return 'accepted';
  return model ? 'turned down by the code' : 'rejected-by-server';
}

export const unexpectedVerdict = defineRule({
  severity: 'error',
  summary: 'One of your own calls does not end as you said it would.',
  *find(examination) {
    for (const call of examination.calls.values()) {
      const { id, expected, field, observed, predicted } = call;
      const verdict = expected && !call.doubt ? endingOf(examination, call) : undefined;
      if (verdict === undefined || verdict === expected) continue;
      const words = verdict === 'accepted' ? '' : observed ? errorWords(observed) : (predicted?.message ?? '');
      yield { field, location: observed?.location, call, data: { call: id, expected, verdict, words } };
    }
  },
  word: ({ call, expected, verdict, words }) => ({
    message: `The call ${call} should be ${expected}, but is ${verdict}${saying(words)}.`,
    advice: 'Mend the tool, or change what the call expects.',
  }),
});
