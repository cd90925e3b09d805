import { alone } from '../../probes/alone.js';
import { base } from '../../probes/base.js';
import { failed, findCall, getsFar } from '../core/calls.js';
import type { Field } from '../core/report.js';
import type { Examination } from '../core/rule.js';
import { partsOfField } from '../rules/observed/fallbacks.js';
import { isLanguageCode, kindOfParameter } from './subjects.js';

/**
 * The fields, with those whose names say nothing made subjects where the code treats them as such. An upstream names
 * its parameters in English, whatever language the Actor's author writes.
 */
export function informedByCode(examination: Examination): Field[] {
  const { fields } = examination;
  let lacksSubject = !fields.some(({ kind }) => kind === 'subject');
  function reasonFor(field: Field): string | undefined {
    if (!field.unsure) return undefined;
    if (failed(findCall(examination, base)) && getsFar(findCall(examination, alone, field.name)))
      return 'the code needs nothing else';
    const parts = partsOfField(examination, field);
    const named = parts.find(({ name }) => kindOfParameter(name) === 'subject');
    if (named) return `the code sends it as "${named.name}"`;
    const isFree = parts.length > 0 && !parts.some(({ name }) => kindOfParameter(name) === 'setting');
    const example = field.declared.default ?? field.declared.prefill;
    return lacksSubject && isFree && !isLanguageCode(example)
      ? 'it is the first text that the code works on'
      : undefined;
  }
  return fields.map((field) => {
    const because = reasonFor(field);
    if (because === undefined) return field;
    lacksSubject = false;
    return { ...field, kind: 'subject', because, unsure: undefined };
  });
}
