import type { Call } from '../core/report.js';
import type { Examination, Rule, RuleFinding } from '../core/rule.js';
import { listOf } from '../text/words.js';

const CAUSES: Record<string, (field: string) => Pick<RuleFinding, 'message' | 'advice'>> = {
  'blank-choice': (field) => ({
    message: `The server removes the choice "" from "${field}" and then refuses it.`,
    advice: 'Give the blank choice a name, such as "any".',
  }),
  'other-items': (field) => ({
    message: `"${field}" has no item type, prefill or default, so the server guesses objects and refuses any other items.`,
    advice: 'Declare "items" with the type that the list really takes.',
  }),
};

function isValidYetRefused({ model, fields }: Examination, call: Call): boolean {
  if (call.probe !== 'unlisted-value' || call.predicted?.verdict !== 'rejected-by-server') return false;
  const field = fields.find(({ name }) => name === call.field);
  if (!field) return false;
  const value = call.arguments?.[field.listedName];
  const isOwnValue = value === field.declared.default || value === field.declared.prefill;
  return !isOwnValue && model?.platform.accepts(field.name, value) === true;
}

export const validInputRejected: Rule = {
  severity: 'warning',
  summary: 'The platform would take an input, and the server will not.',
  *find(examination) {
    const proxyCalls: Call[] = [];
    for (const call of examination.calls.values()) {
      if (!isValidYetRefused(examination, call)) continue;
      const cause = CAUSES[call.id.slice(call.id.lastIndexOf(':') + 1)];
      if (cause) yield { field: call.field, ...cause(call.field ?? ''), call };
      else proxyCalls.push(call);
    }
    const [call] = proxyCalls;
    if (!call) return;
    yield {
      severity: 'note',
      message: `For ${listOf(proxyCalls.map(({ field }) => `"${field}"`))}, the server allows no proxy groups but RESIDENTIAL and DATACENTER.`,
      advice: "This is the server's own sub-schema. If the Actor needs another group, choose it in the code.",
      at: ['properties', call.field ?? ''],
      call,
    };
  },
};
