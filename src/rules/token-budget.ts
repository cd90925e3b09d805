import type { Rule } from '../contracts/rule.js';

export const tokenBudget: Rule = { severity: 'error', summary: '', find: () => [] };
