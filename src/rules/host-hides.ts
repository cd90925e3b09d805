import type { Rule } from '../contracts/rule.js';

export const hostHides: Rule = { severity: 'warning', summary: '', find: () => [] };
