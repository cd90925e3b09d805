import { blank } from '../../probes/blank.js';
import { failed, findCall, isAccepted, isObserved } from '../core/calls.js';
import type { Call } from '../core/report.js';
import { defineRule, type Examination } from '../core/rule.js';
import { plural, quote } from '../text/words.js';
import { admissionIn, answerOf, gaveRows, getsSubject, isDryRun } from './observed/answers.js';
import { invitesBlank } from './observed/descriptions.js';
import { fallbackIn } from './observed/fallbacks.js';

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
      // The rows may be about the blank itself, as when a text is counted, or be all that there is to search.
      const isExample = answered && fallbackIn(examination, field, answered)?.isSure;
      const isSilent =
        answered && !examination.settings.exampleIsIntended && !admissionIn(examination, answered, example);
      const severity = !isSilent ? undefined : isExample ? 'error' : isDryRun(examination) ? undefined : 'warning';
      const data = { field: name, value: call.arguments?.[listedName], rowCount: answered?.observed.rowCount };
      yield { severity, field: name, call, data };
    }
  },
  word: ({ field, value, rowCount }) => ({
    message: `${quote(value)} passes for the subject "${field}"${rowCount ? `, and gets ${plural(rowCount, 'ordinary row')}` : ''}.`,
    advice: 'Refuse blanks in the schema (`firstcall fix --subjects ask`) or in the code.',
  }),
});
