import { getsFar } from '../src/core/calls.js';
import type { Probe } from '../src/core/probe.js';
import { isBlank } from '../src/json/values.js';
import { base } from './base.js';

/** Shows which subjects work by themselves and, where the minimal call fails, which field it lacks. */
export const alone: Probe = {
  name: 'alone',
  summary: 'The minimal call with one more field',
  priority: 5,
  round: 2,
  depths: ['dry-run', 'run', 'live'],
  invited: true,
  *calls({ fields, base: least, vary, sample, made, actor }) {
    const isLacking = !made(base).some(getsFar);
    const absent = fields.filter(({ listedName }) => !Object.hasOwn(least.arguments ?? {}, listedName));
    // The platform fills in an Actor's defaults, so the code cannot be lacking those.
    const suspects = absent.filter(
      ({ kind, declared }) => isLacking && kind !== 'subject' && !(actor && !isBlank(declared.default)),
    );
    for (const field of [...absent.filter(({ kind }) => kind === 'subject'), ...suspects]) {
      if (sample(field) !== undefined) yield vary(field, sample(field));
    }
  },
};
