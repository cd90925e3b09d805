import { defineRule } from '../core/rule.js';
import { observedCalls } from './observed/answers.js';
import { saying } from './observed/failures.js';
import { isOutage } from './observed/words.js';

export const firstCallFails = defineRule({
  severity: 'error',
  summary: 'A call fails, and the same call then works: at once, or after a tool that the listing does not name.',
  *find(examination) {
    const call = observedCalls(examination).find(({ observed }) => observed.firstAttempt);
    if (!call?.observed.firstAttempt) return;
    const { message: words, after, isUnsure } = call.observed.firstAttempt;
    const told = JSON.stringify([examination.tool, examination.server?.instructions]);
    if (after !== undefined && told.includes(after)) return;
    yield { severity: isUnsure || isOutage(words) ? ('warning' as const) : undefined, call, data: { words, after } };
  },
  word: ({ words, after }) =>
    after === undefined
      ? {
          message: `The first call fails${saying(words)}. The same call then works.`,
          advice: 'Have the first call wait for what it needs, or start that itself.',
        }
      : {
          message: `The call works only after "${after}", which the description does not name. Before that it fails${saying(words)}.`,
          advice: 'Name the tool that must come first in the description, or do its work when it is needed.',
        },
});
