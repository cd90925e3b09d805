import { isBlank } from '../../json/values.js';
import { keywordOf, type Repairer } from '../repair.js';

export const DEFAULTED_SUBJECT_RULES = ['required-with-default', 'silent-subject'];

const IF_REQUIRED = 'The agent must now supply it. Schedules and API callers that omit it will now fail.';
const IF_OPTIONAL =
  'Schedules and API callers that omit it now get no value, and will fail if the Actor needs one. It stays optional, since that may depend on a mode: `firstcall guard` can require it of agents.';

export const askSubject: Repairer = ({ field, reported, policy }) => {
  if (policy !== 'ask' || !DEFAULTED_SUBJECT_RULES.some((rule) => reported.has(rule))) return undefined;
  const path = keywordOf(field, 'default');
  const becomesPrefill = field.declared.prefill === undefined && !isBlank(field.declared.default);
  return {
    field: field.name,
    mends: DEFAULTED_SUBJECT_RULES,
    summary: `loses its default${becomesPrefill ? ', which becomes its prefill' : ''}. ${field.required ? IF_REQUIRED : IF_OPTIONAL}`,
    edits: [becomesPrefill ? { path, renameTo: 'prefill' } : { path, removeKey: true }],
  };
};
