import type { ListedField, ProbeCall, ProbeContext } from '../src/core/probe.js';
import type { Call, Field } from '../src/core/report.js';
import { hasType } from '../src/json/schema.js';
import { without } from '../src/json/values.js';

/** No upstream has anything by this name, and it survives any encoding, so it can be found again in a request. */
export const UNMATCHED = 'zzqxnomatch';

/** A call that was made, with one field changed, or left out if the value is undefined. */
export const varied = (call: Call, { name, listedName }: Field, value: unknown, variant?: string): ProbeCall => ({
  field: name,
  variant,
  arguments:
    value === undefined ? without(call.arguments ?? {}, listedName) : { ...call.arguments, [listedName]: value },
});

export const isChoice = ({ listed }: ListedField): boolean =>
  Boolean(listed.enum ?? listed.items?.enum) || hasType(listed, 'boolean');

/** The fields that may say what a call is about: the subjects, and those that only the code can tell. */
export function possibleSubjects({ fields }: ProbeContext): ListedField[] {
  const hasSubject = fields.some(({ kind }) => kind === 'subject');
  return fields.filter(
    (field) =>
      !isChoice(field) &&
      (field.kind === 'subject' ||
        (field.unsure && (!hasSubject || (field.declared.default ?? field.declared.prefill) !== undefined))),
  );
}
