import { omitted } from '../../probes/omitted.js';
import { shown } from '../../probes/shown.js';
import { valueWhenAbsent } from '../apify/defaults.js';
import { findCall, isRefused } from '../core/calls.js';
import type { Field } from '../core/report.js';
import { defineRule, type Examination, type Fault } from '../core/rule.js';
import { clip, quote } from '../text/words.js';

const ADVICE = {
  server: 'Show a value that the listed schema allows, or remove it. An agent copies what it is shown.',
  platform: "Make the value meet the field's own constraints, or loosen them.",
};

type Data = {
  field: string;
  keyword: string;
  /** Absent for a secret field. */
  value?: unknown;
  refusedBy: keyof typeof ADVICE;
  refusal: string;
};

function refusedValue(examination: Examination, { name: field, declared, secret }: Field): Fault<Data> | undefined {
  for (const keyword of ['default', 'prefill']) {
    const call = declared[keyword] === undefined ? undefined : findCall(examination, shown, field, keyword);
    if (!isRefused(call)) continue;
    const { verdict, message: refusal = '' } = call.predicted;
    const refusedBy = verdict === 'rejected-by-server' ? 'server' : 'platform';
    const data: Data = { field, keyword, value: secret ? undefined : declared[keyword], refusedBy, refusal };
    return { field, data, at: ['properties', field, keyword], call };
  }
  return undefined;
}

/** The platform makes up an absent object from its sub-fields' defaults, and may then refuse what it made. */
function refusedWhenAbsent(
  examination: Examination,
  { name: field, declared, required }: Field,
): Fault<Data> | undefined {
  const call = required || declared.default !== undefined ? undefined : findCall(examination, omitted, field);
  const value = isRefused(call) ? valueWhenAbsent(declared) : undefined;
  if (value === undefined || call?.predicted?.verdict !== 'rejected-by-platform') return undefined;
  const data: Data = {
    field,
    keyword: 'assembled default',
    value,
    refusedBy: 'platform',
    refusal: call.predicted.message ?? '',
  };
  return { field, data, call };
}

export const ownValueRejected = defineRule<Data>({
  severity: 'error',
  summary: "A field's own default or prefill is refused.",
  *find(examination) {
    const illTyped = examination.schemaProblems.filter(({ path }) =>
      ['default', 'prefill', 'enum'].includes(String(path[2])),
    );
    for (const field of examination.model ? examination.fields : []) {
      const finding = refusedValue(examination, field) ?? refusedWhenAbsent(examination, field);
      if (finding && !illTyped.some((problem) => problem.field === field.name)) yield finding;
    }
  },
  word({ field, keyword, value, refusedBy, refusal }) {
    const subject = `The ${keyword} of "${field}"${value === undefined ? '' : `, ${quote(value)},`}`;
    return {
      message: `${subject} is refused by the ${refusedBy}: ${clip(refusal, 160).replace(/\.$/, '')}.`,
      advice: ADVICE[refusedBy],
    };
  },
});
