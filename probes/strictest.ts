import type { ListedField, Probe } from '../src/core/probe.js';
import { hasType } from '../src/json/schema.js';
import { spaced } from '../src/text/words.js';
import { UNMATCHED, varied } from './variations.js';

/** These pace the work. At either extreme they would hang a run, or hammer its upstream. */
const PACE =
  /\b(concurren\w+|parallel\w*|delay|wait|sleep|timeout|interval|retry|retries|attempts|memory|ms|secs|seconds)\b/;
/** These size the work, unless they are a floor. A small one filters nothing, and a large one is costly. */
const SIZE =
  /\b(requests?|depth|batch|scrolls?|tokens|limit|results?|items?|pages?|rows|records|per|top|count|num|size|offset)\b/;
const FLOOR = /\b(min|minimum|least|threshold|above|over)\b/;
const CEILING = /\b(max|maximum|most|below|under)\b/;
const NO_MAXIMUM = 1_000_000_000;
const NARROWING = /^(only|require|must|exclude|has)\b|\bonly$/;
const FROM_DATE = /\b(since|after|newer)\b|\b(from|start|min) date\b|\bdate from\b/;
const TO_DATE = /\b(until|before|older)\b|\b(to|end|max) date\b|\bdate to\b/;
const MATCHING = /\b(filters?|contains?|containing|must)\b/;
const EXCLUDING = /\b(not|exclude\w*|out|function)\b/;

/** A number whose name does not say which way it filters is tried at both ends. */
function strictestNumbers({ name, declared }: ListedField): (number | undefined)[] {
  const words = spaced(name);
  // A maximum of 0 often means "no limit".
  const lowest = Math.max(declared.minimum ?? 1, 1);
  if (FLOOR.test(words)) return [declared.maximum ?? NO_MAXIMUM];
  if (SIZE.test(words)) return [];
  if (CEILING.test(words)) return [lowest];
  const isFloor = FLOOR.test(`${declared.title} ${declared.description}`.toLowerCase());
  return [declared.maximum ?? (isFloor ? NO_MAXIMUM : undefined), lowest];
}

function strictestValue({ name, declared }: ListedField): unknown {
  const words = spaced(name);
  if (hasType(declared, 'boolean')) return NARROWING.test(words) && declared.default !== true ? true : undefined;
  if (declared.enum) return FLOOR.test(words) ? declared.enum.at(-1) : undefined;
  const isDate = declared.editor === 'datepicker' || declared.format === 'date' || /\bdate\b/.test(words);
  if (isDate) return FROM_DATE.test(words) ? '2999-01-01' : TO_DATE.test(words) ? '1971-01-01' : undefined;
  if (!MATCHING.test(words) || EXCLUDING.test(words)) return undefined;
  if (hasType(declared, 'string')) return UNMATCHED;
  return declared.editor === 'stringList' ? [UNMATCHED] : undefined;
}

/** A good call with one filter set so that it may let nothing through. */
export const strictest: Probe = {
  name: 'strictest',
  summary: 'A good call, with a filter that may let nothing through',
  priority: 22,
  depths: ['dry-run', 'run', 'live'],
  *calls({ control, fields }) {
    // A filter shows only where there are real results to filter.
    if (control?.observed?.outcome !== 'succeeded') return;
    for (const field of fields) {
      if (field.kind !== 'setting' || field.secret || PACE.test(spaced(field.name))) continue;
      const isNumber = hasType(field.declared, 'integer') || hasType(field.declared, 'number');
      const values = isNumber && !field.declared.enum ? strictestNumbers(field) : [strictestValue(field)];
      for (const value of values) if (value !== undefined) yield varied(control, field, value);
    }
  },
};
