import { resolve } from 'node:path';
import { z } from 'zod';
import { type Finding, type Report, SEVERITIES } from '../core/report.js';
import { FileError, type JsonDocument, readDocument } from '../json/document.js';
import { conform } from '../json/shape.js';
import { own } from '../json/values.js';
import { rules } from '../rules/index.js';
import { redactor } from '../secrets/redact.js';
import { secretsOfFields } from '../secrets/schema.js';
import { LIMITS } from '../system/limits.js';

const finding = z.looseObject({ rule: z.string(), severity: z.enum(SEVERITIES), message: z.string().optional() });
const call = z.object({
  id: z.string(),
  route: z.enum(['tool', 'call-actor', 'platform']),
  arguments: z.record(z.string(), z.unknown()).optional(),
});

const reportFormat = z.object({
  formatVersion: z.literal(1),
  kind: z.literal('baseline').optional(),
  targets: z.array(
    z.object({
      name: z.string(),
      path: z.string().optional(),
      findings: z.array(finding),
      calls: z.array(call).optional(),
      fields: z.array(z.object({ name: z.string(), declared: z.looseObject({}) })).optional(),
    }),
  ),
});

function readSaved(file: string): JsonDocument & { value: Report & { kind?: 'baseline' } } {
  const document = readDocument(resolve(file), LIMITS.reportFileBytes);
  conform(document, reportFormat);
  return { ...document, value: document.value as Report };
}

/** Reads a report that `--format json` or `--out` wrote. */
export function loadReport(file: string): Report {
  const document = readSaved(file);
  if (document.value.kind === undefined) return document.value;
  throw new FileError(document.file, 'a baseline holds no listings and no calls. Save a report with --format json');
}

/** Reads what `--format baseline` wrote, or a whole report. */
export function loadBaseline(file: string): Pick<Report, 'targets'> {
  const targets = readSaved(file).value.targets.map((target) => {
    // A finding is shown again once it is fixed. A baseline has no words for it, and version 0.1 quoted secrets.
    const redact = redactor(secretsOfFields(target.fields ?? []));
    function worded(finding: Finding): Finding {
      const { rule, field, message, advice = '' } = finding;
      const summary = `${field === undefined ? '' : `"${field}": `}${own<{ summary: string }>(rules, rule)?.summary ?? rule}`;
      return { ...finding, message: message === undefined ? summary : redact(message), advice };
    }
    return { ...target, findings: target.findings.map(worded) };
  });
  return { targets };
}
