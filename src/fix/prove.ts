import type { Finding } from '../core/report.js';
import type { Checked } from './propose.js';
import type { Repair } from './repair.js';

const identity = ({ rule, field, host }: Pick<Finding, 'rule' | 'field' | 'host'>) =>
  JSON.stringify([rule, field, host]);

/** Why repairs must not be written, judged by checking their result. Undefined if they hold. */
export function objection(repairs: readonly Repair[], before: Checked, after: Checked): string | undefined {
  const [defect] = after.examination.schemaProblems;
  if (defect) return `Apify would not build the result: ${defect.message}`;
  if (after.report.undetermined && !before.report.undetermined)
    return `the result could not be judged: ${after.report.undetermined}`;

  const knownErrors = new Set(before.report.findings.filter(({ severity }) => severity === 'error').map(identity));
  const newError = after.report.findings.find(
    (finding) => finding.severity === 'error' && !knownErrors.has(identity(finding)),
  );
  if (newError) return `it would bring a new ${newError.rule} error: ${newError.message}`;

  const mended = new Set(repairs.flatMap(({ field, mends }) => mends.map((rule) => identity({ rule, field }))));
  const remaining = after.report.findings.find((finding) => mended.has(identity(finding)));
  return remaining && `${remaining.rule} would still report it`;
}
