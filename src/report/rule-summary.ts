import { own } from '../json/values.js';
import { rules } from '../rules/index.js';

/** A rule in one line. A saved report may name a rule that this version lacks. */
export const ruleSummary = (id: string): string => own<{ summary: string }>(rules, id)?.summary ?? id;
