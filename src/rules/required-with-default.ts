import { omitted } from '../../probes/omitted.js';
import { findCall, isRefused } from '../core/calls.js';
import type { FieldKind } from '../core/report.js';
import { defineRule } from '../core/rule.js';
import { valueAt } from '../json/values.js';
import { quote } from '../text/words.js';

const ADVICE = {
  setting: 'Take the field out of "required": it is a setting, and its default covers it. `firstcall fix` does that.',
  subject:
    'Remove the default and keep it as the prefill, so that the agent must name the subject (`firstcall fix --subjects ask`). Or take the field out of "required" and accept answers about the example (`--subjects example`).',
};

type Data = {
  field: string;
  kind: FieldKind;
  value: unknown;
};

export const requiredWithDefault = defineRule<Data>({
  severity: 'error',
  summary: 'A field is listed as optional, and refused when omitted.',
  showsLines: true,
  *find(examination) {
    for (const { name, required, listedRequired, declared, kind } of examination.fields) {
      const call = required && !listedRequired ? findCall(examination, omitted, name) : undefined;
      if (!isRefused(call)) continue;
      // The place is the line that the advice changes. The index is that in the schema as it was written.
      const written = [valueAt(examination.model?.actor.schema, ['required'])].flat();
      const at = kind === 'setting' ? ['required', written.indexOf(name)] : ['properties', name, 'default'];
      yield { field: name, data: { field: name, kind, value: declared.default }, at, call };
    }
  },
  word: ({ field, kind, value }) => ({
    message: `"${field}" is required and has the default ${quote(value, 40)}, so the server lists it as optional and refuses a call without it.`,
    advice: ADVICE[kind],
  }),
});
