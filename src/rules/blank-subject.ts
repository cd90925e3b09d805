import { blank } from '../../probes/blank.js';
import { failed, findCall, isAccepted, isObserved } from '../core/calls.js';
import type { Call } from '../core/report.js';
import { defineRule, type Examination } from '../core/rule.js';
import { mentions } from '../core/traces.js';
import { plural, quote } from '../text/words.js';
import { admissionIn, answerOf, gaveRows, getsSubject, isDryRun } from './observed/answers.js';
import { invitesBlank } from './observed/descriptions.js';

/** Whether the code turned a blank down. If it crashed on it, that is `tool-crashes`. */
const isDealtWith = (examination: Examination, call: Call) =>
  isObserved(call) && ((call.observed.outcome === 'empty' && answerOf(examination, call) === 'reason') || failed(call));

export const blankSubject = defineRule({
  severity: 'note',
  summary: 'Empty text, whitespace or an empty list passes for a subject.',
  *find(examination) {
    for (const field of examination.fields) {
      const { name, listedName, kind, declared } = field;
      if (kind !== 'subject' || invitesBlank(field)) continue;
      const passing = ['empty', 'whitespace']
        .map((variant) => findCall(examination, blank, name, variant))
        .filter(isAccepted)
        .filter((call) => !isDealtWith(examination, call));
      const answered = passing
        .filter(isObserved)
        .find((call) => gaveRows(examination, call) && !getsSubject(examination, call));
      const call = answered ?? passing[0];
      if (!call) continue;
      const example = declared.prefill ?? declared.default;
      // Rows that need no request may be about the blank itself, as when a text is counted or converted.
      const isWrong = answered && (!isDryRun(examination) || mentions(answered.observed, example));
      const isSilent =
        isWrong && !examination.settings.exampleIsIntended && !admissionIn(examination, answered, example);
      const data = { field: name, value: call.arguments?.[listedName], rowCount: answered?.observed.rowCount };
      yield { severity: isSilent ? 'error' : undefined, field: name, call, data };
    }
  },
  word: ({ field, value, rowCount }) => ({
    message: `${quote(value)} passes for the subject "${field}"${rowCount ? `, and gets ${plural(rowCount, 'ordinary row')}` : ''}.`,
    advice: 'Refuse blanks in the schema (`firstcall fix --subjects ask`) or in the code.',
  }),
});
