import { isInherited } from '../src/apify/names.js';
import type { Probe } from '../src/core/probe.js';

/** Leaves out each subject, and each field without which the base call would fail. */
export const omitted: Probe = {
  name: 'omitted',
  summary: 'One field left out',
  priority: 14,
  mayBreakListing: true,
  invited: true,
  *calls({ fields, base, vary }) {
    for (const field of fields) {
      const isInBase = Object.hasOwn(base.arguments ?? {}, field.listedName);
      if (field.kind !== 'subject' && !isInBase) continue;
      const call = vary(field, undefined);
      // Such a field can be the very reason why no call is accepted, and this call shows it.
      const isUnmasked = !field.listedRequired && (field.required || isInherited(field.name));
      yield isUnmasked ? { ...call, undetermined: undefined } : call;
    }
  },
};
