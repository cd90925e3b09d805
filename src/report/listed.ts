import type { Finding } from '../core/report.js';
import type { FormatOptions } from './format.js';
import { isGeneralNote } from './target-status.js';

/** Whether a summary for people lists a finding. The rest are counted. */
export function isListed(finding: Finding, { verbose, rules }: FormatOptions): boolean {
  if (rules) return rules.includes(finding.rule);
  if (isGeneralNote(finding)) return false;
  return verbose === true || (finding.severity !== 'note' && finding.baseline !== 'known');
}
