import type { ListedField, Probe } from '../src/core/probe.js';
import { hasType } from '../src/json/schema.js';
import { spaced } from '../src/text/words.js';
import { typicalCall } from './typical.js';

/** These pace or size the work. At an extreme they would hang a run, or hammer its upstream. */
const NOT_A_FILTER =
  /\b(concurren\w+|parallel\w*|delay|wait|sleep|timeout|interval|retry|retries|attempts|requests?|depth|memory|batch|scrolls?|tokens|limit|results?|items?|pages?|rows|records|per|ms|secs|seconds)\b/;
const FLOOR = /\b(min|minimum|least|threshold|above|over)\b/;
/** Most maximums cap how much is returned, so only these count. */
const CEILING =
  /\b(max|maximum|below|under)\b.*\b(price|cost|salary|rent|budget|age|distance|mileage|rank|score|rating|followers|employees)\b|\b(price|salary|age) max\b/;
const NARROWING = /^(only|require|must|exclude|has)\b|\bonly$/;
const FROM_DATE = /\b(since|after|newer)\b|\b(from|start|min) date\b|\bdate from\b/;
const TO_DATE = /\b(until|before|older)\b|\b(to|end|max) date\b|\bdate to\b/;
const MATCHING = /\b(filters?|contains?|containing|must)\b/;
const EXCLUDING = /\b(not|exclude\w*|out|function)\b/;
const UNMATCHED = 'zzqxnomatch';

function strictestValue({ name, declared }: ListedField): unknown {
  const words = spaced(name);
  if (NOT_A_FILTER.test(words)) return undefined;
  if (hasType(declared, 'boolean')) return NARROWING.test(words) && declared.default !== true ? true : undefined;
  if (declared.enum) return FLOOR.test(words) ? declared.enum.at(-1) : undefined;
  if (hasType(declared, 'integer') || hasType(declared, 'number')) {
    if (FLOOR.test(words)) return declared.maximum ?? 1_000_000_000;
    // A maximum of 0 often means "no limit".
    return CEILING.test(words) ? Math.max(declared.minimum ?? 1, 1) : undefined;
  }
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
  depths: ['run', 'live'],
  *calls(context) {
    const typical = typicalCall(context);
    for (const field of context.fields) {
      const value = field.kind === 'setting' && !field.secret ? strictestValue(field) : undefined;
      if (value === undefined) continue;
      yield { ...typical, field: field.name, arguments: { ...typical.arguments, [field.listedName]: value } };
    }
  },
};
