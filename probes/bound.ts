import type { Probe } from '../src/core/probe.js';
import { spaced } from '../src/text/words.js';
import { varied } from './variations.js';

/** At its maximum such a field would keep the server busy, and at its minimum it would end the call early. */
const PACING = /\b(timeout|duration|delay|wait|sleep|interval|retries|concurrency|depth|steps|ms|secs|seconds)\b/;
/** A larger bound is that of the number's type, and no promise of the author's. */
const LARGEST_BOUND = 100_000;

export const bound: Probe = {
  name: 'bound',
  summary: 'A working call with a number at its listed minimum or maximum',
  priority: 21,
  depths: ['live'],
  invited: true,
  *calls({ control, fields, actor }) {
    if (!control || actor) return;
    for (const field of fields.filter(({ name }) => !PACING.test(spaced(name)))) {
      for (const keyword of ['minimum', 'maximum'] as const) {
        const value = field.listed[keyword];
        // An id or a page at its bound need not exist, so "not found" is a fair answer about a subject.
        if (typeof value === 'number' && Math.abs(value) <= LARGEST_BOUND)
          yield { ...varied(control, field, value, keyword), isMadeUp: field.kind === 'subject' };
      }
    }
  },
};
