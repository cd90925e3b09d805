import { specialName } from '../../probes/special-name.js';
import { decodeDots, isDotted } from '../apify/names.js';
import { findCall } from '../core/calls.js';
import type { Field } from '../core/report.js';
import type { Rule, RuleFinding } from '../core/rule.js';

function consequence(
  { name, listedName, required }: Field,
  isClosed: boolean,
): Pick<RuleFinding, 'severity' | 'message'> {
  if (decodeDots(listedName) !== name) {
    return {
      severity: 'error',
      message: `The server turns "${name}" into "${decodeDots(listedName)}", so the Actor never receives it.`,
    };
  }
  if (isClosed) {
    return {
      severity: 'error',
      message: `"${name}" is listed as "${listedName}", and since "additionalProperties" is false the server deletes it from every call.`,
    };
  }
  if (required)
    return { severity: 'error', message: `The listing requires "${name}" and declares only "${listedName}".` };
  return {
    message: `"${name}" is listed as "${listedName}". The server never checks its type, and call-actor does not translate the name back.`,
  };
}

export const dottedField: Rule = {
  severity: 'warning',
  summary: 'The listed name of a field and its checked name differ.',
  *find(examination) {
    const { model, fields } = examination;
    for (const field of model ? fields : []) {
      if (!isDotted(field.name)) continue;
      const call = findCall(examination, specialName, field.name);
      const isClosed = model?.schema?.additionalProperties === false;
      yield { field: field.name, ...consequence(field, isClosed), advice: 'Rename the field without dots.', call };
    }
  },
};
