import { isAccepted } from '../core/calls.js';
import type { Call } from '../core/report.js';
import type { Rule } from '../core/rule.js';
import { listOf, quote } from '../text/words.js';

const forwardedValue = (call: Call) => call.predicted?.forwarded?.[call.field ?? ''];
const fieldsOf = (calls: Call[]) =>
  listOf(
    calls.map(({ field }) => `"${field}"`),
    4,
  );

export const valueRewritten: Rule = {
  severity: 'note',
  summary: 'The server turns null or JSON text into another value.',
  *find({ calls }) {
    const nulls: Call[] = [];
    const texts: Call[] = [];
    for (const call of calls.values()) {
      if (!isAccepted(call)) continue;
      if (call.probe === 'null' && (forwardedValue(call) ?? null) !== null) nulls.push(call);
      if (call.probe === 'near-miss' && call.id.endsWith(':as-text') && Array.isArray(forwardedValue(call)))
        texts.push(call);
    }
    const call = nulls[0] ?? texts[0];
    if (!call) return;
    const sentences = [
      nulls[0] &&
        `A null for ${fieldsOf(nulls)} arrives as a value such as ${quote(forwardedValue(nulls[0]))}, in place of any default.`,
      texts[0] && `JSON text for ${fieldsOf(texts)} arrives as a list of one item.`,
    ];
    yield {
      message: sentences.filter(Boolean).join(' '),
      advice: 'The server coerces these. Where 0, "", false or [""] makes no sense, refuse it or treat it as absent.',
      at: ['properties', call.field ?? ''],
      call,
    };
  },
};
