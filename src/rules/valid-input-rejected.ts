import { unlistedValue } from '../../probes/unlisted-value.js';
import { isFrom } from '../core/calls.js';
import type { Call } from '../core/report.js';
import { defineRule, type Examination, type Words } from '../core/rule.js';
import { listOf } from '../text/words.js';

const CAUSES = {
  'blank-choice': (fields) => ({
    message: `The server removes the choice "" from ${fields} and then refuses it.`,
    advice: 'Give the blank choice a name, such as "any".',
  }),
  'other-items': (fields) => ({
    message: `${fields} has no item type, prefill or default, so the server guesses objects and refuses any other items.`,
    advice: 'Declare "items" with the type that the list really takes.',
  }),
  'proxy-group': (fields) => ({
    message: `For ${fields}, the server allows no proxy groups but RESIDENTIAL and DATACENTER.`,
    advice: "This is the server's own sub-schema. If the Actor needs another group, choose it in the code.",
  }),
} satisfies Record<string, (fields: string) => Words>;

type Data = {
  code: keyof typeof CAUSES;
  fields: string[];
};

function isValidYetRefused({ model, fields }: Examination, call: Call): boolean {
  if (!isFrom(call, unlistedValue) || call.predicted?.verdict !== 'rejected-by-server') return false;
  const field = fields.find(({ name }) => name === call.field);
  if (!field) return false;
  const value = call.arguments?.[field.listedName];
  const isOwnValue = value === field.declared.default || value === field.declared.prefill;
  return !isOwnValue && model?.platform.accepts(field.name, value) === true;
}

export const validInputRejected = defineRule<Data>({
  severity: 'warning',
  summary: 'The platform would take an input, and the server will not.',
  *find(examination) {
    const proxyCalls: Call[] = [];
    for (const call of examination.calls.values()) {
      if (!isValidYetRefused(examination, call)) continue;
      const { field = '', variant: code } = call;
      if (code === 'blank-choice' || code === 'other-items') yield { field, data: { code, fields: [field] }, call };
      else proxyCalls.push(call);
    }
    const [call] = proxyCalls;
    if (!call) return;
    const fields = proxyCalls.map(({ field = '' }) => field);
    yield { severity: 'note', data: { code: 'proxy-group', fields }, at: ['properties', call.field ?? ''], call };
  },
  word: ({ code, fields }) => CAUSES[code](listOf(fields.map((field) => `"${field}"`))),
});
