import type { Probe } from '../src/core/probe.js';

/** `null` for an optional field, which is how many models say "no value". */
export const nulls: Probe = {
  name: 'null',
  summary: 'A null for one field',
  depths: ['schema'],
  calls: ({ fields, vary }) => fields.filter((field) => !field.listedRequired).map((field) => vary(field, null)),
};
