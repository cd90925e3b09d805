import type { Probe } from '../src/core/probe.js';

/** The slips that models make: a list as JSON text or as one bare item, and a number as text. */
export const nearMiss: Probe = {
  name: 'near-miss',
  summary: 'A value of nearly the right type',
  depths: ['schema'],
  *calls({ fields, sample, vary }) {
    for (const field of fields) {
      const { type } = field.listed;
      const valid = type === 'array' || type === 'integer' || type === 'number' ? sample(field) : undefined;
      if (valid !== undefined) yield vary(field, JSON.stringify(valid), 'as-text');
      if (Array.isArray(valid) && valid.length > 0) yield vary(field, valid[0], 'bare-item');
    }
  },
};
