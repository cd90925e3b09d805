import { omitted } from '../../probes/omitted.js';
import { findCall } from '../core/calls.js';
import type { Rule } from '../core/rule.js';
import { endedWell, isObserved } from './observed/answers.js';
import { explains, namesField } from './observed/words.js';

/** Longer text that names a field is an answer, not a complaint. */
const LONGEST_COMPLAINT = 200;

export const listingOverstates: Rule = {
  severity: 'warning',
  summary: 'A field is listed as required, and the server does without it.',
  *find(examination) {
    if (!examination.server) return;
    for (const { name, listedRequired } of examination.fields) {
      const call = listedRequired ? findCall(examination, omitted, name) : undefined;
      if (!isObserved(call) || !endedWell(call.observed) || call.observed.hiddenFailure) continue;
      const { message = '' } = call.observed;
      if (message.length < LONGEST_COMPLAINT && namesField(message, name) && explains(message)) continue;
      yield {
        field: name,
        message: `"${name}" is listed as required, and a call without it succeeds.`,
        advice:
          'Take the field out of `required`, so that an agent need not invent a value; or refuse a call that lacks it.',
        call,
      };
    }
  },
};
