import { getsFar } from '../src/core/calls.js';
import type { Probe } from '../src/core/probe.js';
import { alone } from './alone.js';

/** An agent that has a search term and a URL sends both, unless the listing tells it not to. */
export const together: Probe = {
  name: 'together',
  summary: 'All the subjects that work alone, in one call',
  priority: 16,
  depths: ['dry-run', 'run', 'live'],
  invited: true,
  *calls({ fields, made }) {
    const subjects = fields.flatMap(({ name, kind }) => (kind === 'subject' ? name : []));
    const working = made(alone).filter((call) => getsFar(call) && subjects.includes(call.field ?? ''));
    if (working.length > 1) yield { arguments: Object.assign({}, ...working.map((call) => call.arguments)) };
  },
};
