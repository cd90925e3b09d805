import { nearMiss } from '../../probes/near-miss.js';
import { nulls } from '../../probes/nulls.js';
import { isAccepted, isFrom } from '../core/calls.js';
import type { Call } from '../core/report.js';
import { defineRule } from '../core/rule.js';
import { listOf, quote } from '../text/words.js';

type Data = {
  /** The fields whose null is rewritten, and what the first one becomes. */
  nullFields: string[];
  nullBecomes?: unknown;
  /** The lists that take JSON text as one item. */
  textFields: string[];
};

const forwardedValue = (call: Call) => call.predicted?.forwarded?.[call.field ?? ''];
const fieldsOf = (calls: Call[]) => calls.map(({ field = '' }) => field);
const inWords = (fields: string[]) =>
  listOf(
    fields.map((field) => `"${field}"`),
    4,
  );

export const valueRewritten = defineRule<Data>({
  severity: 'note',
  summary: 'The server turns null or JSON text into another value.',
  *find({ calls }) {
    const nullCalls: Call[] = [];
    const textCalls: Call[] = [];
    for (const call of calls.values()) {
      if (!isAccepted(call)) continue;
      if (isFrom(call, nulls) && (forwardedValue(call) ?? null) !== null) nullCalls.push(call);
      if (call.variant === 'as-text' && isFrom(call, nearMiss) && Array.isArray(forwardedValue(call)))
        textCalls.push(call);
    }
    const call = nullCalls[0] ?? textCalls[0];
    if (!call) return;
    const nullBecomes = nullCalls[0] && forwardedValue(nullCalls[0]);
    const data = { nullFields: fieldsOf(nullCalls), nullBecomes, textFields: fieldsOf(textCalls) };
    yield { data, at: ['properties', call.field ?? ''], call };
  },
  word({ nullFields, nullBecomes, textFields }) {
    const sentences = [
      nullFields.length > 0 &&
        `A null for ${inWords(nullFields)} arrives as a value such as ${quote(nullBecomes)}, in place of any default.`,
      textFields.length > 0 && `JSON text for ${inWords(textFields)} arrives as a list of one item.`,
    ];
    return {
      message: sentences.filter(Boolean).join(' '),
      advice: 'The server coerces these. Where 0, "", false or [""] makes no sense, refuse it or treat it as absent.',
    };
  },
});
