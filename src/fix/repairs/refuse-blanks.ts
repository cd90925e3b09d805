import { blank } from '../../../probes/blank.js';
import { findCall, isAccepted } from '../../core/calls.js';
import type { Edit } from '../../json/edit.js';
import { isBlank } from '../../json/values.js';
import { keywordOf, type Repairer } from '../repair.js';

const NOT_BLANK = '\\S';

export const refuseBlanks: Repairer = ({ examination, field, reported, policy }) => {
  if (policy !== 'ask' || !reported.has('blank-subject')) return undefined;
  const { name, declared, required } = field;
  const passes = (variant: string) => isAccepted(findCall(examination, blank, name, variant));
  const text = declared.type === 'array' ? declared.items : declared;
  if (text?.pattern !== undefined && (text === declared || passes('whitespace'))) {
    return { field: name, reason: 'still takes blanks: its own pattern allows them.' };
  }
  if (!required && declared.default !== undefined && isBlank(declared.default)) {
    return { field: name, reason: 'still takes blanks: its own default is one.' };
  }

  const edits: Edit[] = [];
  if (declared.type !== 'array') edits.push({ path: keywordOf(field, 'pattern'), set: NOT_BLANK });
  else if (passes('empty')) edits.push({ path: keywordOf(field, 'minItems'), set: 1 });
  if (declared.type === 'array' && passes('whitespace')) {
    edits.push(
      text
        ? { path: keywordOf(field, 'items', 'pattern'), set: NOT_BLANK }
        : { path: keywordOf(field, 'items'), set: { type: 'string', pattern: NOT_BLANK } },
    );
  }
  return { field: name, mends: ['blank-subject'], summary: 'refuses blanks.', edits };
};
