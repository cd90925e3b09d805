import { defineRule } from '../core/rule.js';
import { quote } from '../text/words.js';
import { observedCalls } from './observed/answers.js';

export const garbledResult = defineRule({
  severity: 'warning',
  summary: 'The answer has NaN, undefined or [object Object] where a value belongs.',
  *find(examination) {
    const call = observedCalls(examination).find((made) => made.observed.garbled && examination.allows(made));
    if (call) yield { field: call.field, call, data: { part: call.observed.garbled } };
  },
  word: ({ part }) => ({
    message: `The answer has a value that was printed wrongly: ${quote(part, 200)}.`,
    advice: 'Write objects with `JSON.stringify`, and say in words when a value is missing.',
  }),
});
