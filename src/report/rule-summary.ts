import type { Rule } from '../core/rule.js';
import { own } from '../json/values.js';
import { rules } from '../rules/index.js';

/** A rule in one line. A saved report may name a rule that this version lacks. */
export const ruleSummary = (id: string): string => own<Rule>(rules, id)?.summary ?? id;
