import { omitted } from '../../probes/omitted.js';
import { findCall, isRefused } from '../core/calls.js';
import type { Rule } from '../core/rule.js';
import { quote } from '../text/words.js';

const ADVICE = {
  setting: 'Take the field out of "required": it is a setting, and its default covers it. `firstcall fix` does that.',
  subject:
    'Remove the default and keep it as the prefill, so that the agent must name the subject (`firstcall fix --subjects ask`). Or take the field out of "required" and accept answers about the example (`--subjects example`).',
};

export const requiredWithDefault: Rule = {
  severity: 'error',
  summary: 'A field is listed as optional, and refused when omitted.',
  *find(examination) {
    for (const { name, required, listedRequired, declared, kind } of examination.fields) {
      const call = required && !listedRequired ? findCall(examination, omitted, name) : undefined;
      if (!isRefused(call)) continue;
      const message = `"${name}" is required and has the default ${quote(declared.default, 40)}, so the server lists it as optional and refuses a call without it.`;
      yield { field: name, message, advice: ADVICE[kind], call };
    }
  },
};
