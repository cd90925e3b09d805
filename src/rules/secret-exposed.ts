import type { Rule } from '../core/rule.js';
import { listOf } from '../text/words.js';

export const secretExposed: Rule = {
  severity: 'note',
  summary: 'A secret is listed as plain text.',
  *find({ model, fields }) {
    const names = model ? fields.filter(({ declared }) => declared.isSecret === true).map(({ name }) => name) : [];
    if (names.length === 0) return;
    yield {
      field: names.length === 1 ? names[0] : undefined,
      message: `The listing does not mark ${listOf(names.map((name) => `"${name}"`))} as secret, so the value passes through the model's context.`,
      advice: "Where it is the Actor's own credential, read it from an environment variable.",
      at: ['properties', names[0] ?? '', 'isSecret'],
    };
  },
};
