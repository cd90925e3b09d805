import { findCall, isAccepted } from '../contracts/calls.js';
import type { Rule } from '../contracts/rule.js';
import { isBlank } from '../json/values.js';
import { quote } from '../text/words.js';

export const silentSubject: Rule = {
  severity: 'warning',
  summary: 'An omitted subject becomes an example.',
  *find(examination) {
    for (const { name, kind, declared } of examination.fields) {
      const call =
        kind === 'subject' && !isBlank(declared.default) ? findCall(examination, 'omitted', name) : undefined;
      if (!isAccepted(call)) continue;
      yield {
        severity: examination.settings.exampleIsIntended ? 'note' : undefined,
        field: name,
        message: `A call that forgets "${name}" is answered about ${quote(declared.default)}, and nothing tells the agent.`,
        advice:
          'Make the default a prefill (`firstcall fix --subjects ask`), and have the Actor fail when it has no subject. If the field is really a setting, say so in the config.',
        at: ['properties', name, 'default'],
        call,
      };
    }
  },
};
