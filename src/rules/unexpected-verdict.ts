import type { Rule } from '../core/rule.js';
import { clip } from '../text/words.js';

export const unexpectedVerdict: Rule = {
  severity: 'error',
  summary: 'One of your own calls does not end as you said it would.',
  *find({ calls, model, allows }) {
    for (const call of calls.values()) {
      if (!call.expected || call.undetermined) continue;
      // Offline, all that is known of another server is its listing.
      const verdict = model ? call.predicted?.verdict : allows(call) ? 'accepted' : 'rejected-by-server';
      if (verdict === call.expected) continue;
      const words = call.predicted?.message ? `: ${clip(call.predicted.message, 200).replace(/\.$/, '')}` : '';
      const message = `The call ${call.id} should be ${call.expected}, but is ${verdict}${words}.`;
      yield { field: call.field, message, advice: 'Mend the schema, or change what the call expects.', call };
    }
  },
};
