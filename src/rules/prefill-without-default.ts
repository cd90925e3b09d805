import type { Rule } from '../core/rule.js';
import { isBlank } from '../json/values.js';
import { quote } from '../text/words.js';

const ADVICE = {
  setting: 'If the Actor needs the value, make it the default too.',
  subject: 'Make sure that the Actor fails clearly without it. Do not copy a subject into "default".',
};

export const prefillWithoutDefault: Rule = {
  severity: 'note',
  summary: 'A person sees an example in an optional field, and an agent that omits it gets nothing.',
  *find({ model, fields }) {
    for (const { name, required, declared, kind, secret } of model ? fields : []) {
      if (required || declared.default !== undefined || isBlank(declared.prefill)) continue;
      const message = `The form fills "${name}" with ${secret ? 'an example' : quote(declared.prefill, 40)}, but a call that omits it gets nothing.`;
      yield { field: name, message, advice: ADVICE[kind], at: ['properties', name, 'prefill'] };
    }
  },
};
