import { type Problem, problemInWords } from '../core/problems.js';
import { defineRule } from '../core/rule.js';
import { readProblemsOf } from './invalid-schema.js';

export const notStrictJson = defineRule<Problem>({
  severity: 'warning',
  summary: "The file has comments or trailing commas, which Apify's CLI and SDK cannot parse.",
  find: ({ target }) => readProblemsOf(target, 'not-strict-json'),
  word: problemInWords,
});
