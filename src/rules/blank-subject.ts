import { blank } from '../../probes/blank.js';
import { findCall, isAccepted } from '../core/calls.js';
import type { Call } from '../core/report.js';
import type { Examination, Rule } from '../core/rule.js';
import { plural, quote } from '../text/words.js';
import { admitsExample, answerOf, gaveRows, getsSubject, isObserved } from './observed/answers.js';

/** Whether the code turned a blank down. If it crashed on it, that is `listed-call-fails`. */
const isDealtWith = (examination: Examination, call: Call) =>
  isObserved(call) &&
  (['refused', 'failed'].includes(call.observed.outcome) || answerOf(examination, call.observed) === 'reason');

export const blankSubject: Rule = {
  severity: 'note',
  summary: 'Empty text, whitespace or an empty list passes for a subject.',
  *find(examination) {
    for (const { name, listedName, kind } of examination.fields) {
      if (kind !== 'subject') continue;
      const passing = ['empty', 'whitespace']
        .map((variant) => findCall(examination, blank, name, variant))
        .filter(isAccepted)
        .filter((call) => !isDealtWith(examination, call));
      const answered = passing
        .filter(isObserved)
        .find((call) => gaveRows(examination, call) && !getsSubject(examination, call));
      const call = answered ?? passing[0];
      if (!call) continue;
      const isSilent =
        answered && !examination.settings.exampleIsIntended && !admitsExample(examination, answered.observed);
      const rows = answered ? `, and gets ${plural(answered.observed.rowCount ?? 0, 'ordinary row')}` : '';
      yield {
        severity: isSilent ? 'error' : undefined,
        field: name,
        message: `${quote(call.arguments?.[listedName])} passes for the subject "${name}"${rows}.`,
        advice: 'Refuse blanks in the schema (`firstcall fix --subjects ask`) or in the code.',
        call,
      };
    }
  },
};
