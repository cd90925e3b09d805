import { omitted } from '../../probes/omitted.js';
import { specialName } from '../../probes/special-name.js';
import { isInherited, isStripped, WAIT_SECS } from '../apify/names.js';
import { findCall, isRefused } from '../core/calls.js';
import type { Rule } from '../core/rule.js';

const advice = 'Rename the field.';

export const reservedField: Rule = {
  severity: 'error',
  summary: 'The server takes over or mishandles a field because of its name.',
  *find(examination) {
    for (const { name, listedRequired } of examination.model ? examination.fields : []) {
      const omission = isInherited(name) && !listedRequired ? findCall(examination, omitted, name) : undefined;
      if (isRefused(omission) && !omission.predicted?.message?.includes('required property')) {
        const message = `A call without "${name}" is refused: every JavaScript object has a ${name}, and the validator takes that for the field.`;
        yield { field: name, message, advice, call: omission };
      } else if (name === WAIT_SECS || isStripped(name)) {
        const fate = name === WAIT_SECS ? 'replaces it with its own field of that name' : 'drops it';
        const call = findCall(examination, specialName, name);
        yield { field: name, message: `The Actor never receives "${name}": the server ${fate}.`, advice, call };
      }
    }
  },
};
