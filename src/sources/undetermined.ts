import type { Target } from '../core/target.js';
import { asDoubt, type Doubt, doubtInWords } from '../doubts/index.js';

/** Stands in a report for something that was asked for and could not be read. */
export function undeterminedTarget(name: string, given: Doubt | string): Target {
  const doubt = asDoubt(given);
  return { kind: 'unreadable', name, doubt, undetermined: doubtInWords(doubt), problems: [] };
}
