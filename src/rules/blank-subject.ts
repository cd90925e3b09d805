import { findCall, isAccepted } from '../contracts/calls.js';
import type { Rule } from '../contracts/rule.js';
import { quote } from '../text/words.js';

export const blankSubject: Rule = {
  severity: 'note',
  summary: 'Empty text, whitespace or an empty list passes for a subject.',
  *find(examination) {
    for (const { name, listedName, kind } of examination.fields) {
      if (kind !== 'subject') continue;
      const call = ['empty', 'whitespace']
        .map((variant) => findCall(examination, 'blank', name, variant))
        .find(isAccepted);
      if (!call) continue;
      yield {
        field: name,
        message: `${quote(call.arguments?.[listedName])} passes for the subject "${name}".`,
        advice: 'Refuse blanks in the schema (`firstcall fix --subjects ask`) or in the code.',
        call,
      };
    }
  },
};
