import { isBlank } from '../../json/values.js';
import { quote } from '../../text/words.js';
import { keywordOf, type Repairer, unrequire } from '../repair.js';

export const exampleSubject: Repairer = ({ examination, field, policy }) => {
  if (policy !== 'example') return undefined;
  const { name, required, secret, declared } = field;
  const needsDefault = declared.default === undefined;
  // Beside another subject, an optional one's default would slip into the calls that name the other.
  const isOnlySubject = examination.fields.every((other) => other === field || other.kind !== 'subject');
  if (!required && !(needsDefault && isOnlySubject && !secret && !isBlank(declared.prefill))) return undefined;
  if (needsDefault && secret)
    return { field: name, reason: "stays required: a secret's prefill is never made a default." };
  if (needsDefault && isBlank(declared.prefill))
    return { field: name, reason: 'stays required: it has no prefill to use as the example.' };

  const steps = [required && 'leaves "required"', needsDefault && 'takes its prefill as its default'].filter(Boolean);
  const example = needsDefault ? declared.prefill : declared.default;
  return {
    field: name,
    mends: ['required-with-default'],
    summary: `${steps.join(' and ')}. A call that forgets it ${isBlank(example) ? 'gets a blank' : `is answered about ${quote(example)}, so silent-subject warns`}.`,
    edits: [
      ...(required ? [unrequire(field)] : []),
      ...(needsDefault ? [{ path: keywordOf(field, 'default'), set: example }] : []),
    ],
  };
};
