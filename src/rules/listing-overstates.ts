import { omitted } from '../../probes/omitted.js';
import { findCall, works } from '../core/calls.js';
import { defineRule } from '../core/rule.js';
import { explains, namesField } from './observed/words.js';

/** Longer text that names a field is an answer, not a complaint. */
const LONGEST_COMPLAINT = 200;

export const listingOverstates = defineRule({
  severity: 'warning',
  summary: 'A field is listed as required, and the server does without it.',
  *find(examination) {
    if (!examination.server) return;
    for (const { name, listedRequired } of examination.fields) {
      const call = listedRequired ? findCall(examination, omitted, name) : undefined;
      if (!works(call)) continue;
      const { message = '' } = call.observed;
      if (message.length < LONGEST_COMPLAINT && namesField(message, name) && explains(message)) continue;
      yield { field: name, call, data: { field: name } };
    }
  },
  word: ({ field }) => ({
    message: `"${field}" is listed as required, and a call without it succeeds.`,
    advice: 'Enforce `required`: refuse a call that lacks the field. If the field is truly optional, list it so.',
  }),
});
