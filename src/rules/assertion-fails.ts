import { configured } from '../../probes/configured.js';
import { isFrom } from '../core/calls.js';
import { defineRule } from '../core/rule.js';
import { clip } from '../text/words.js';
import { observedCalls } from './observed/answers.js';

export const assertionFails = defineRule({
  severity: 'error',
  summary: 'A result misses what the config asserts of it, or lacks a value that the config captures.',
  *find(examination) {
    for (const call of observedCalls(examination)) {
      const fault = call.observed.failedAssertion;
      if (fault !== undefined && isFrom(call, configured)) yield { call, data: { name: call.variant, fault } };
    }
  },
  word: ({ name, fault }) => ({
    message: `The result of the config's call "${name}" is wrong: ${clip(fault, 200)}.`,
    advice: 'Mend the tool, or the assertion if the result is right.',
  }),
});
