import { shown } from '../../probes/shown.js';
import { findCall, isRefused, refuser } from '../core/calls.js';
import type { Field } from '../core/report.js';
import type { Examination, Rule, RuleFinding } from '../core/rule.js';
import { clip, quote } from '../text/words.js';

const SERVER_ADVICE = 'Show a value that the listed schema allows, or remove it. An agent copies what it is shown.';
const PLATFORM_ADVICE = "Make the value meet the field's own constraints, or loosen them.";

function refusedValue(examination: Examination, { name, declared, secret }: Field): RuleFinding | undefined {
  for (const keyword of ['default', 'prefill']) {
    const call = declared[keyword] === undefined ? undefined : findCall(examination, shown, name, keyword);
    if (!isRefused(call)) continue;
    const words = clip(call.predicted?.message ?? '', 160).replace(/\.$/, '');
    return {
      field: name,
      message: `The ${keyword} of "${name}"${secret ? '' : `, ${quote(declared[keyword])},`} is refused by ${refuser(call)}: ${words}.`,
      advice: call.predicted?.verdict === 'rejected-by-server' ? SERVER_ADVICE : PLATFORM_ADVICE,
      at: ['properties', name, keyword],
      call,
    };
  }
  return undefined;
}

export const ownValueRejected: Rule = {
  severity: 'error',
  summary: "A field's own default or prefill is refused.",
  *find(examination) {
    const illTyped = examination.schemaProblems.filter(({ path }) =>
      ['default', 'prefill', 'enum'].includes(String(path[2])),
    );
    for (const field of examination.model ? examination.fields : []) {
      const finding = refusedValue(examination, field);
      if (finding && !illTyped.some((problem) => problem.field === field.name)) yield finding;
    }
  },
};
