import type { Rule } from '../core/rule.js';
import { clip } from '../text/words.js';

export const outputMismatch: Rule = {
  severity: 'error',
  summary: 'The output breaks the declared dataset or output schema.',
  *find({ calls, model }) {
    const causes = new Set<string>();
    for (const call of calls.values()) {
      const fault = call.observed?.outputFault;
      // The same fault at another position is the same cause.
      if (fault === undefined || causes.has(fault.replace(/\d+/g, ''))) continue;
      causes.add(fault.replace(/\d+/g, ''));
      yield {
        message: `The output breaks the ${model ? 'dataset schema' : 'outputSchema'}: ${clip(fault, 200).replace(/\.$/, '')}.`,
        advice: model
          ? 'Make the rows and the schema agree. The platform discards a whole batch for one bad row.'
          : 'Make every branch return what the outputSchema declares, or loosen it. SDK clients throw on such a result.',
        call,
      };
    }
  },
};
