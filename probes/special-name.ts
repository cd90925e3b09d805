import { isSpecialName } from '../src/apify/names.js';
import type { Probe } from '../src/core/probe.js';

/** A valid value for each field whose name the server rewrites or keeps for itself. */
export const specialName: Probe = {
  name: 'special-name',
  summary: 'A field whose name the server treats specially',
  depths: ['schema'],
  *calls({ actor, sample, vary }) {
    for (const field of actor?.fields ?? []) {
      if (!isSpecialName(field.name)) continue;
      const value = sample(field) ?? field.declared.default;
      // Such a field can be the very reason why no call is accepted, and this call shows it.
      if (value !== undefined) yield { ...vary(field, value), undetermined: undefined };
    }
  },
};
