import type { Probe } from '../src/core/probe.js';
import type { Field } from '../src/core/report.js';
import { hasType } from '../src/json/schema.js';
import { spaced } from '../src/text/words.js';
import { varied } from './variations.js';

const ROWS = '(items?|results?|rows|records)';
const LIMIT_NAME = new RegExp(
  `^(limit|top [kn]|page size|per page|(max|maximum|num|number of|total) ${ROWS}( count)?|${ROWS} (limit|count|wanted))$`,
);

/** Whether a field says how many results there may be in all, and not for each query or page that is visited. */
export const isLimit = ({ name, declared }: Field): boolean =>
  (hasType(declared, 'integer') || hasType(declared, 'number')) &&
  LIMIT_NAME.test(spaced(name)) &&
  !/\b(per|each|every) (?!page\b|run\b|call\b|request\b)/i.test(`${declared.title} ${declared.description}`);

export const lowLimit: Probe = {
  name: 'low-limit',
  summary: 'A working call with the lowest limit on results',
  priority: 19,
  depths: ['dry-run', 'run', 'live'],
  *calls({ control, fields }) {
    if (control?.observed?.outcome !== 'succeeded') return;
    // A limit of 0 often means none.
    for (const field of fields.filter(isLimit)) yield varied(control, field, Math.max(field.declared.minimum ?? 1, 1));
  },
};
