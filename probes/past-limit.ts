import { hiddenLimits } from '../src/apify/hidden-limits.js';
import type { Probe } from '../src/core/probe.js';
import { justPast } from '../src/synthesis/misses.js';

/** Just past each constraint that the platform enforces and the listing hides. */
export const pastLimit: Probe = {
  name: 'past-limit',
  summary: 'A value just past a limit',
  depths: ['schema'],
  *calls({ actor, fields, sample, vary }) {
    for (const field of actor ? fields : []) {
      for (const limit of hiddenLimits(field.declared, field.listed)) {
        const value = justPast(limit, field.declared, () => sample(field));
        if (value !== undefined) yield vary(field, value, limit.keyword);
      }
    }
  },
};
