import { pastLimit } from '../../probes/past-limit.js';
import { limitInWords } from '../apify/hidden-limits.js';
import { listedSchemaOf } from '../apify/losses.js';
import { unstatedLimits } from '../apify/stated-limits.js';
import { findCall } from '../core/calls.js';
import type { Field } from '../core/report.js';
import type { Examination, Rule } from '../core/rule.js';
import { clip } from '../text/words.js';

/** A field's unstated limits, each with the call that the platform refuses for it. */
export function provenLimits(examination: Examination, { name, declared, required }: Field) {
  const listed = examination.model && examination.tool && listedSchemaOf(examination.tool, name);
  return (listed ? unstatedLimits(declared, listed, required) : [])
    .map((limit) => ({ limit, call: findCall(examination, pastLimit, name, limit.keyword) }))
    .filter(({ call }) => call?.predicted?.verdict === 'rejected-by-platform');
}

export const hiddenConstraint: Rule = {
  severity: 'warning',
  summary: 'The platform enforces a bound, pattern or enum that the agent is not told.',
  *find(examination) {
    for (const field of examination.fields) {
      const proven = provenLimits(examination, field);
      const [first] = proven;
      if (!first) continue;
      const demands = proven.map(({ limit }) => clip(limitInWords(limit), 100)).join(' and ');
      yield {
        field: field.name,
        message: `"${field.name}" must be ${demands}, which neither the listing nor the description says.`,
        advice:
          first.limit.keyword === 'enum'
            ? 'Shorten the enum to 2,000 characters in all, or say in the description how its values are formed.'
            : 'State the constraint in the first 500 characters of the description. `firstcall fix` does that.',
        at: ['properties', field.name, first.limit.keyword],
        call: first.call,
      };
    }
  },
};
