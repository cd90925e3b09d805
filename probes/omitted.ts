import type { Probe } from '../src/contracts/probe.js';

/** Leaves out each subject, and each field without which the base call would fail. */
export const omitted: Probe = {
  name: 'omitted',
  *calls({ fields, base, vary }) {
    for (const field of fields) {
      const isInBase = Object.hasOwn(base.arguments ?? {}, field.listedName);
      if (field.kind !== 'subject' && !isInBase) continue;
      const call = vary(field, undefined);
      // The server looks for missing fields before anything else, so no other fault can mask this one.
      yield field.required && !field.listedRequired ? { ...call, undetermined: undefined } : call;
    }
  },
};
