import type { Rule } from '../core/rule.js';

export const notStrictJson: Rule = {
  severity: 'warning',
  summary: "The file has comments or trailing commas, which Apify's CLI and SDK cannot parse.",
  find: ({ target }) => target.problems.filter(({ rule }) => rule === 'not-strict-json'),
};
