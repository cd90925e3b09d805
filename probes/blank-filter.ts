import type { Probe } from '../src/core/probe.js';
import { hasType } from '../src/json/schema.js';

/** `""` for optional text, which a model sends for "no value" and a server may take for a filter that nothing meets. */
export const blankFilter: Probe = {
  name: 'blank-filter',
  summary: 'An empty string for an optional filter',
  priority: 24,
  depths: ['run', 'live'],
  calls: ({ fields, vary }) =>
    fields
      .filter(({ kind, listedRequired, secret }) => kind === 'setting' && !listedRequired && !secret)
      .filter(({ listed }) => hasType(listed, 'string') && !listed.enum)
      .map((field) => vary(field, '')),
};
