import { isBlank } from '../../json/values.js';
import { invitesBlank } from '../../rules/observed/descriptions.js';
import { redactor } from '../../secrets/redact.js';
import { secretsOf } from '../../secrets/report.js';
import { isOnlySubject, keywordOf, type RepairContext, type Repairer, shown, unrequire } from '../repair.js';
import { isNeeded } from './needed-field.js';

/** Whether the minimal call is seen to fail, or has nothing to work on, for want of this optional subject. */
const isMissed = (context: RepairContext) =>
  isNeeded(context) || (context.reported.has('no-subject') && !invitesBlank(context.field));

/** A subject that is required and has no default is as it should be, so it is left alone. */
export const exampleSubject: Repairer = (context) => {
  const { examination, field, reported, policy } = context;
  if (policy !== 'example') return undefined;
  const { name, required, secret, declared } = field;
  // Beside another subject, an optional one's default would slip into the calls that name the other.
  if (required ? !reported.has('required-with-default') : !isMissed(context) || !isOnlySubject(examination, field))
    return undefined;
  const needsDefault = isBlank(declared.default);
  const example = needsDefault ? declared.prefill : declared.default;
  if (needsDefault && (secret || redactor(secretsOf(examination))(example) !== example))
    return { field: name, reason: "gets no default: a secret's prefill is never made one." };
  if (isBlank(example)) return { field: name, reason: 'gets no default: it has no prefill to use as the example.' };

  const steps = [required && 'leaves "required"', needsDefault && 'takes its prefill as its default'].filter(Boolean);
  return {
    field: name,
    mends: ['required-with-default', 'no-subject'],
    brings: ['silent-subject'],
    intends: 'omission',
    summary: `${steps.join(' and ')}. A call that forgets it is answered about ${shown(context, example)}, which silent-subject reports.`,
    edits: [
      ...(required ? [unrequire(field)] : []),
      ...(needsDefault ? [{ path: keywordOf(field, 'default'), set: example }] : []),
    ],
  };
};
