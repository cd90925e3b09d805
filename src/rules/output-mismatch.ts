import { defineRule } from '../core/rule.js';
import { distinctBy, observedCalls } from './observed/answers.js';
import { saying } from './observed/failures.js';

export const outputMismatch = defineRule({
  severity: 'error',
  summary: 'The output breaks the declared dataset or output schema.',
  find(examination) {
    const isActor = Boolean(examination.model);
    const faults = observedCalls(examination).flatMap((call) => {
      const fault = call.observed.outputFault;
      return fault === undefined ? [] : [{ call, data: { fault, isActor } }];
    });
    // The same fault at another position is the same cause.
    return distinctBy(faults, ({ data }) => data.fault.replace(/\d+/g, ''));
  },
  word: ({ fault, isActor }) => ({
    message: `The output breaks the ${isActor ? 'dataset schema' : 'outputSchema'}${saying(fault)}.`,
    advice: isActor
      ? 'Make the rows and the schema agree. The platform discards a whole batch for one bad row.'
      : 'Make every branch return what the outputSchema declares, or loosen it. SDK clients throw on such a result.',
  }),
});
