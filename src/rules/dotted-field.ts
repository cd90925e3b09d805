import { specialName } from '../../probes/special-name.js';
import { decodeDots, isDotted } from '../apify/names.js';
import { findCall } from '../core/calls.js';
import type { Field } from '../core/report.js';
import { defineRule } from '../core/rule.js';

const MESSAGES = {
  renamed: (name, listed) => `The server turns "${name}" into "${decodeDots(listed)}", so the Actor never receives it.`,
  deleted: (name, listed) =>
    `"${name}" is listed as "${listed}", and since "additionalProperties" is false the server deletes it from every call.`,
  undeclared: (name, listed) => `The listing requires "${name}" and declares only "${listed}".`,
  unchecked: (name, listed) =>
    `"${name}" is listed as "${listed}". The server never checks its type, and call-actor does not translate the name back.`,
} satisfies Record<string, (name: string, listed: string) => string>;

type Data = {
  code: keyof typeof MESSAGES;
  field: string;
  listedName: string;
};

function consequence({ name, listedName, required }: Field, isClosed: boolean): Data['code'] {
  if (decodeDots(listedName) !== name) return 'renamed';
  if (isClosed) return 'deleted';
  return required ? 'undeclared' : 'unchecked';
}

export const dottedField = defineRule<Data>({
  severity: 'warning',
  summary: 'The listed name of a field and its checked name differ.',
  *find(examination) {
    const { model, fields } = examination;
    for (const field of model ? fields : []) {
      if (!isDotted(field.name)) continue;
      const code = consequence(field, model?.schema?.additionalProperties === false);
      yield {
        severity: code === 'unchecked' ? undefined : 'error',
        field: field.name,
        data: { code, field: field.name, listedName: field.listedName },
        call: findCall(examination, specialName, field.name),
      };
    }
  },
  word: ({ code, field, listedName }) => ({
    message: MESSAGES[code](field, listedName),
    advice: 'Rename the field without dots.',
  }),
});
