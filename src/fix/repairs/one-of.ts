import { addSentence, type Repairer } from '../repair.js';
import { lackedFields } from './needed-field.js';

const anyOf = new Intl.ListFormat('en-GB', { type: 'disjunction' });

/** Apify's schema cannot say that one of several fields is needed, so each of their descriptions says it. */
export const oneOf: Repairer = (context) => {
  const { examination, field } = context;
  const names = lackedFields(context, 'one-of').find(([first]) => first === field.name);
  if (!names) return undefined;
  const choice = anyOf.format(names.map((name) => `\`${name}\``));
  const group = examination.fields.filter(({ name }) => names.includes(name));
  const edits = group.flatMap((member) => addSentence(member, `One of ${choice} is required.`) ?? []);
  if (edits.length === 0)
    return { field: field.name, reason: `has no room in its description to say that one of ${choice} is required.` };
  return {
    field: field.name,
    mends: ['listed-call-fails'],
    summary: `and its alternatives say that one of ${choice} is required.`,
    edits,
  };
};
