import type { Probe } from '../src/core/probe.js';
import { hasType } from '../src/json/schema.js';

/** A subject that is there and says nothing. */
export const blank: Probe = {
  name: 'blank',
  summary: 'A blank value for a subject',
  priority: 20,
  *calls({ fields, vary }) {
    for (const field of fields) {
      if (field.kind !== 'subject') continue;
      if (hasType(field.listed, 'string')) {
        yield vary(field, '', 'empty');
        yield vary(field, '   ', 'whitespace');
      } else if (hasType(field.listed, 'array')) {
        yield vary(field, [], 'empty');
        if (field.listed.items?.type === 'string') yield vary(field, ['   '], 'whitespace');
      }
    }
  },
};
