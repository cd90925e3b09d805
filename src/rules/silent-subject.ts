import { omitted } from '../../probes/omitted.js';
import { findCall, isAccepted } from '../core/calls.js';
import type { Examination, Rule, RuleFinding } from '../core/rule.js';
import { isBlank } from '../json/values.js';
import { plural, quote } from '../text/words.js';
import {
  admitsExample,
  gaveRows,
  getsSubject,
  isObserved,
  observedCalls,
  rowsMention,
  subjectsSent,
} from './observed/answers.js';

const SETTING_HINT = 'If the field is really a setting, say so in the config.';

const ending = (isAdmitted: boolean) => (isAdmitted ? 'and the output says so' : 'and nothing tells the agent');

function* fallbacksInSchema(examination: Examination): Iterable<RuleFinding> {
  for (const { name, kind, declared } of examination.fields) {
    const call = kind === 'subject' && !isBlank(declared.default) ? findCall(examination, omitted, name) : undefined;
    if (!isAccepted(call)) continue;
    const isAdmitted = isObserved(call) && admitsExample(examination, call.observed);
    // Beside another subject, the default may have played no part.
    const isSeen =
      isObserved(call) &&
      gaveRows(examination, call) &&
      (subjectsSent(examination, call).length === 0 || rowsMention(call.observed, declared.default));
    yield {
      severity: examination.settings.exampleIsIntended || isAdmitted ? 'note' : isSeen ? 'error' : undefined,
      field: name,
      message: `A call that forgets "${name}" is answered about ${quote(declared.default)}, ${ending(isAdmitted)}.`,
      advice: `Make the default a prefill (\`firstcall fix --subjects ask\`), and have the Actor fail when it has no subject. ${SETTING_HINT}`,
      at: ['properties', name, 'default'],
      call,
    };
  }
}

function* fallbackInCode(examination: Examination): Iterable<RuleFinding> {
  const answered = observedCalls(examination).filter(
    (call) => call.probe === 'omitted' && !getsSubject(examination, call) && gaveRows(examination, call),
  );
  const suspects = answered.flatMap((call) => {
    const field = examination.fields.find(({ name, kind }) => name === call.field && kind === 'subject');
    return field ? [{ call, field }] : [];
  });
  const likeliest = suspects.find(({ call, field }) => rowsMention(call.observed, field.declared.prefill));
  const suspect = likeliest ?? suspects[0];
  if (!suspect) return;
  const { call, field } = suspect;
  const isAdmitted = admitsExample(examination, call.observed);
  yield {
    severity: examination.settings.exampleIsIntended || isAdmitted ? 'note' : 'error',
    field: field.name,
    message: `A call with no "${field.name}" gets ${plural(call.observed.rowCount ?? 0, 'ordinary row')}. The code chose the subject, ${ending(isAdmitted)}.`,
    advice: `Require the subject and remove the fallback from the code, or say in the status message that an example was used. ${SETTING_HINT}`,
    call,
  };
}

export const silentSubject: Rule = {
  severity: 'warning',
  summary: 'An omitted subject becomes an example.',
  find: (examination) => [...fallbacksInSchema(examination), ...fallbackInCode(examination)],
};
