import { type HiddenLimit, isBound, isTighter, pairOf, rangeInWords } from '../../apify/hidden-limits.js';
import { boundsInWords } from '../../apify/stated-limits.js';
import type { Schema } from '../../json/schema.js';
import { provenLimits } from '../../rules/hidden-constraint.js';
import { patternSentence } from '../pattern-words.js';
import { addSentence, type Repairer } from '../repair.js';

/** Such a maximum stands for "no limit". */
const UNLIMITED = 999_999;

/** Gives both ends of a range, though only one may have been hidden. */
function rangeSentence({ keyword }: HiddenLimit, declared: Schema): string {
  const [lower, upper] = pairOf(keyword).map((end) => declared[end] as number | undefined);
  const isNumber = declared.type === 'integer' || declared.type === 'number';
  const least = lower === 0 && !isNumber ? undefined : lower;
  const most = upper !== undefined && upper < UNLIMITED ? upper : undefined;
  const range = rangeInWords(keyword, least, most);
  if (isNumber) return `Must be ${/^-?\d/.test(range) ? 'from ' : ''}${range}.`;
  return `Must ${declared.type === 'string' ? 'be' : 'have'} ${range}.`;
}

export const stateLimits: Repairer = ({ examination, field, reported }) => {
  if (!reported.has('hidden-constraint')) return undefined;
  const { name, declared } = field;
  const skip = (reason: string) => ({ field: name, reason });
  const limits = provenLimits(examination, field).map(({ limit }) => limit);
  if (limits.some(({ keyword }) => keyword === 'enum'))
    return skip('has an enum too long to state. Shorten it, or describe how its values are formed.');
  const bounds = limits.filter(isBound);
  for (const { keyword, limit } of bounds) {
    const stated = boundsInWords(declared.description ?? '', keyword).find((bound) => isTighter(keyword, limit, bound));
    if (stated !== undefined)
      return skip(`has the ${keyword} ${limit}, and its description says ${stated}. Correct one of them.`);
  }
  const sentences = bounds.slice(0, 1).map((bound) => rangeSentence(bound, declared));
  if (bounds.length < limits.length) {
    const sentence = patternSentence(declared.pattern ?? '');
    if (!sentence) return skip('has a pattern too long to quote. Describe its format in words, with an example.');
    sentences.push(sentence);
  }

  const words = sentences.join(' ');
  const edit = addSentence(field, words);
  if (!edit) return skip(`has no room before the 500-character cut to say: ${words}`);
  return { field: name, mends: ['hidden-constraint'], summary: `now says: ${words}`, edits: [edit] };
};
