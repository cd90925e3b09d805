import { omitted } from '../../probes/omitted.js';
import { specialName } from '../../probes/special-name.js';
import { isInherited, isStripped, WAIT_SECS } from '../apify/names.js';
import { findCall, isRefused } from '../core/calls.js';
import { defineRule } from '../core/rule.js';

const MESSAGES = {
  inherited: (name) =>
    `A call without "${name}" is refused: every JavaScript object has a ${name}, and the validator takes that for the field.`,
  replaced: (name) => `The Actor never receives "${name}": the server replaces it with its own field of that name.`,
  dropped: (name) => `The Actor never receives "${name}": the server drops it.`,
} satisfies Record<string, (name: string) => string>;

type Data = {
  code: keyof typeof MESSAGES;
  field: string;
};

export const reservedField = defineRule<Data>({
  severity: 'error',
  summary: 'The server takes over or mishandles a field because of its name.',
  *find(examination) {
    for (const { name, listedRequired } of examination.model ? examination.fields : []) {
      const omission = isInherited(name) && !listedRequired ? findCall(examination, omitted, name) : undefined;
      if (isRefused(omission) && !omission.predicted?.message?.includes('required property')) {
        yield { field: name, data: { code: 'inherited', field: name }, call: omission };
      } else if (name === WAIT_SECS || isStripped(name)) {
        const code = name === WAIT_SECS ? 'replaced' : 'dropped';
        yield { field: name, data: { code, field: name }, call: findCall(examination, specialName, name) };
      }
    }
  },
  word: ({ code, field }) => ({ message: MESSAGES[code](field), advice: 'Rename the field.' }),
});
