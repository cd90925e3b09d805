import { isDeepStrictEqual } from 'node:util';
import type { Probe } from '../src/core/probe.js';
import { exampleValues } from '../src/synthesis/sample.js';

/** Each value that the listing shows for a field: its default, its prefill, its examples, or else its first choice. */
export const shown: Probe = {
  name: 'shown',
  summary: 'Each default, prefill and example that the listing shows',
  priority: 40,
  depths: ['schema', 'live'],
  invited: true,
  *calls({ fields, vary }) {
    for (const field of fields) {
      const { listed } = field;
      const sent: unknown[] = [];
      const isNew = (value: unknown) =>
        value !== undefined && !sent.some((earlier) => isDeepStrictEqual(earlier, value)) && sent.push(value);
      if (isNew(listed.default)) yield vary(field, listed.default, 'default');
      if (isNew(listed.prefill)) yield vary(field, listed.prefill, 'prefill');
      // Apify's examples are copies of the two above.
      for (const example of listed.prefill === undefined ? exampleValues(listed) : []) {
        if (isNew(example)) yield vary(field, example, 'example');
      }
      if (sent.length === 0 && listed.enum) yield vary(field, listed.enum[0], 'choice');
    }
  },
};
