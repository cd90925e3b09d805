import type { Probe } from '../src/core/probe.js';
import { isObject, mapValues, own } from '../src/json/values.js';
import { possibleSubjects, UNMATCHED, varied } from './variations.js';

const UNMATCHED_DIGITS = '7391';
const ADDRESS = /^(https?:\/\/[^/?#]+)(.*)$/s;

/** Changes a text's last word and keeps its shape, so that the code's own checks still let it through. */
const withOtherEnd = (text: string) =>
  text.replace(/[A-Za-z\d]+(?=(\.[a-z]+)?[^A-Za-z\d]*$)/, (word) => {
    const mark = /\d$/.test(word) ? UNMATCHED_DIGITS : word === word.toUpperCase() ? 'ZZQX' : 'zzqx';
    return word.slice(0, Math.max(0, word.length - mark.length)) + mark.slice(-word.length);
  });

function otherThan(value: unknown): unknown {
  if (Array.isArray(value)) return value.slice(0, 1).map(otherThan);
  if (isObject(value)) return 'url' in value ? { ...value, url: otherThan(value.url) } : mapValues(value, otherThan);
  if (typeof value === 'number') return Number(withOtherEnd(String(value)));
  if (typeof value !== 'string') return value;
  const [, origin, rest = ''] = ADDRESS.exec(value) ?? [];
  if (origin) return rest.length > 1 ? origin + withOtherEnd(rest) : `${origin}/${UNMATCHED}/${UNMATCHED_DIGITS}`;
  return /^[\p{L}\s,'-]+$/u.test(value) && value !== value.toUpperCase() ? UNMATCHED : withOtherEnd(value);
}

/** Shows where in a request each subject goes, and what the tool says when it finds nothing. */
export const otherValue: Probe = {
  name: 'other-value',
  summary: 'A working call with a subject that matches nothing',
  priority: 13,
  depths: ['dry-run', 'run', 'live'],
  *calls(context) {
    const { control, sample } = context;
    if (!control) return;
    for (const field of possibleSubjects(context)) {
      // What the code does with a field is seen only in its requests and rows.
      if (field.kind !== 'subject' && !control.observed?.requests) continue;
      const usual = own(control.arguments, field.listedName) ?? sample(field);
      if (usual !== undefined) yield { ...varied(control, field, otherThan(usual)), isMadeUp: true };
    }
  },
};
