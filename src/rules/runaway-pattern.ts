import { defineRule } from '../core/rule.js';
import { nodesOf, pathOf } from '../json/walk.js';
import { runsAway } from '../synthesis/patterns.js';
import { quote } from '../text/words.js';

export const runawayPattern = defineRule<{ field: string; pattern: string }>({
  severity: 'warning',
  summary: 'A pattern backtracks for ever on some texts.',
  *find({ fields }) {
    for (const { name: field, declared } of fields) {
      for (const node of nodesOf(declared)) {
        const { pattern } = node.schema;
        if (typeof pattern === 'string' && runsAway(pattern))
          yield { field, data: { field, pattern }, at: ['properties', field, ...pathOf(node), 'pattern'] };
      }
    }
  },
  word: ({ field, pattern }) => ({
    message: `The pattern ${quote(pattern)} of "${field}" backtracks for ever on some short texts, so a near miss can hang the validator.`,
    advice: 'Rewrite the pattern so that no text can match a repeated group in more than one way.',
  }),
});
