import type { Rule } from '../contracts/rule.js';

export const hostCallFails: Rule = { severity: 'warning', summary: '', find: () => [] };
