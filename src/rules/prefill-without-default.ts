import type { FieldKind } from '../core/report.js';
import { defineRule } from '../core/rule.js';
import { isBlank } from '../json/values.js';
import { quote } from '../text/words.js';

const ADVICE = {
  setting: 'If the Actor needs the value, make it the default too.',
  subject: 'Make sure that the Actor fails clearly without it. Do not copy a subject into "default".',
};

type Data = {
  field: string;
  kind: FieldKind;
  /** Absent for a secret field. */
  prefill?: unknown;
};

export const prefillWithoutDefault = defineRule<Data>({
  severity: 'note',
  summary: 'A person sees an example in an optional field, and an agent that omits it gets nothing.',
  *find({ model, fields }) {
    for (const { name, required, declared, kind, secret } of model ? fields : []) {
      if (required || declared.default !== undefined || isBlank(declared.prefill)) continue;
      const data = { field: name, kind, prefill: secret ? undefined : declared.prefill };
      yield { field: name, data, at: ['properties', name, 'prefill'] };
    }
  },
  word: ({ field, kind, prefill }) => ({
    message: `The form fills "${field}" with ${prefill === undefined ? 'an example' : quote(prefill, 40)}, but a call that omits it gets nothing.`,
    advice: ADVICE[kind],
  }),
});
