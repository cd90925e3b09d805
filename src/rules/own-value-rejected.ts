import { findCall, isRefused, refuser } from '../contracts/calls.js';
import type { Field } from '../contracts/report.js';
import type { Examination, Rule, RuleFinding } from '../contracts/rule.js';
import { clip, quote } from '../text/words.js';

const ADVICE = {
  'the server': 'Show a value that the listed schema allows, or remove it. An agent copies what it is shown.',
  'the platform': "Make the value meet the field's own constraints, or loosen them.",
} as Record<string, string>;

function refusedValue(examination: Examination, field: Field): RuleFinding | undefined {
  for (const keyword of ['default', 'prefill']) {
    const value = field.declared[keyword];
    if (value === undefined) continue;
    const shown = findCall(examination, 'shown', field.name, keyword);
    // A default that the server passes on unchecked still breaks the calls that rely on it.
    const omitted = keyword === 'default' && !field.required ? findCall(examination, 'omitted', field.name) : undefined;
    const call = isRefused(shown)
      ? shown
      : omitted?.predicted?.verdict === 'rejected-by-platform'
        ? omitted
        : undefined;
    const isMasked =
      shown?.undetermined !== undefined && examination.model?.platform.accepts(field.name, value) === false;
    if (!call && !isMasked) continue;
    const by = call ? refuser(call) : 'the platform';
    const words = call ? `: ${clip(call.predicted?.message ?? '', 160).replace(/\.$/, '')}` : '';
    const message = `The ${keyword} of "${field.name}", ${quote(value)}, is refused by ${by}${words}.`;
    return { field: field.name, message, advice: ADVICE[by] ?? '', at: ['properties', field.name, keyword], call };
  }
  return undefined;
}

export const ownValueRejected: Rule = {
  severity: 'error',
  summary: "A field's own default or prefill is refused.",
  *find(examination) {
    const illTyped = examination.schemaProblems.filter(({ path }) => path[2] === 'default' || path[2] === 'prefill');
    for (const field of examination.model ? examination.fields : []) {
      const finding = refusedValue(examination, field);
      if (finding && !illTyped.some((problem) => problem.field === field.name)) yield finding;
    }
  },
};
