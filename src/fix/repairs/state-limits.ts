import { limitInWords } from '../../apify/hidden-limits.js';
import { keptDescription } from '../../apify/listed-field.js';
import { provenLimits } from '../../rules/hidden-constraint.js';
import { keywordOf, type Repairer } from '../repair.js';

export const stateLimits: Repairer = ({ examination, field, reported }) => {
  if (!reported.has('hidden-constraint')) return undefined;
  const limits = provenLimits(examination, field).map(({ limit }) => limit);
  if (limits.some(({ keyword }) => keyword === 'enum')) {
    return {
      field: field.name,
      reason: 'has an enum too long to state. Shorten it, or describe how its values are formed.',
    };
  }
  const bounds = limits.filter(({ keyword }) => keyword !== 'pattern').map(limitInWords);
  const pattern = limits.find(({ keyword }) => keyword === 'pattern')?.limit;
  const verb = field.declared.type === 'array' || field.declared.type === 'object' ? 'have' : 'be';
  const sentence = [
    bounds.length > 0 && `Must ${verb} ${bounds.join(' and ')}.`,
    pattern && `Must match \`${pattern}\`.`,
  ]
    .filter(Boolean)
    .join(' ');

  const { description = '' } = field.declared;
  const joint = /(^|\s)$/.test(description) ? '' : /[.!?:>]$|https?:\S+$/.test(description) ? ' ' : '. ';
  const fitsAtEnd = !keptDescription({ description: description + joint + sentence }, field.required).isCut;
  const placed = fitsAtEnd ? { before: '', after: joint + sentence } : { before: `${sentence} `, after: '' };
  return {
    field: field.name,
    mends: ['hidden-constraint'],
    summary: `states its constraint${fitsAtEnd ? '' : ' first, ahead of the 500-character cut'}.`,
    edits: [{ path: keywordOf(field, 'description'), ...placed }],
  };
};
