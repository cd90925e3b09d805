import type { Rule } from '../contracts/rule.js';

export const hostRejects: Rule = { severity: 'error', summary: '', find: () => [] };
