import { pastLimit } from '../../probes/past-limit.js';
import { type HiddenLimit, limitsInWords } from '../apify/hidden-limits.js';
import { listedSchemaOf } from '../apify/losses.js';
import { unstatedLimits } from '../apify/stated-limits.js';
import { findCall } from '../core/calls.js';
import type { Field } from '../core/report.js';
import { defineRule, type Examination } from '../core/rule.js';
import { clip } from '../text/words.js';

/** A field's unstated limits, each with the call that the platform refuses for it. */
export function provenLimits(examination: Examination, { name, declared, required }: Field) {
  const listed = examination.model && examination.tool && listedSchemaOf(examination.tool, name);
  return (listed ? unstatedLimits(declared, listed, required, name) : [])
    .map((limit) => ({ limit, call: findCall(examination, pastLimit, name, limit.keyword) }))
    .filter(({ call }) => call?.predicted?.verdict === 'rejected-by-platform');
}

type Data = {
  field: string;
  /** An enum is given by the number of its values, which may be thousands. */
  limits: HiddenLimit[];
};

export const hiddenConstraint = defineRule<Data>({
  severity: 'warning',
  summary: 'The platform enforces a bound, pattern or enum that the agent is not told.',
  *find(examination) {
    for (const field of examination.fields) {
      const proven = provenLimits(examination, field);
      const [first] = proven;
      if (!first) continue;
      const limits = proven.map(({ limit: { keyword, limit } }) => ({
        keyword,
        limit: Array.isArray(limit) ? limit.length : limit,
      }));
      yield {
        field: field.name,
        data: { field: field.name, limits },
        at: ['properties', field.name, first.limit.keyword],
        call: first.call,
      };
    }
  },
  word({ field, limits }) {
    const demands = limitsInWords(limits)
      .map((words) => clip(words, 100))
      .join(' and ');
    return {
      message: `"${field}" must be ${demands}, which neither the listing nor the description says.`,
      advice:
        limits[0]?.keyword === 'enum'
          ? 'Shorten the enum to 2,000 characters in all, or say in the description how its values are formed.'
          : 'State the constraint in the first 500 characters of the description. `firstcall fix` does that, except for a long pattern.',
    };
  },
});
