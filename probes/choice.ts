import { getsFar } from '../src/core/calls.js';
import type { Probe } from '../src/core/probe.js';
import { isBlank } from '../src/json/values.js';
import { alone } from './alone.js';
import { base } from './base.js';
import { varied } from './variations.js';

/** A longer list is of countries or the like, which the code treats alike. A run costs more than a server's call. */
const MOST_CHOICES = { actor: 12, server: 24 };

/** Starts from the leanest call that works, since a mode may need a field that the others do without. */
export const choice: Probe = {
  name: 'choice',
  summary: 'A working call with each choice of a field',
  priority: 18,
  depths: ['dry-run', 'run', 'live'],
  invited: true,
  *calls({ control, fields, made, actor }) {
    const lean = [...made(base), ...made(alone)].find(getsFar) ?? control;
    if (!lean) return;
    for (const field of fields) {
      const values = (field.listed.enum ?? field.listed.items?.enum ?? []).filter((value) => !isBlank(value));
      for (const value of values.length > MOST_CHOICES[actor ? 'actor' : 'server']
        ? [values[0], values.at(-1)]
        : values)
        yield varied(lean, field, field.listed.enum ? value : [value], String(value));
    }
  },
};
