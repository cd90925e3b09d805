import { resolve } from 'node:path';
import { z } from 'zod';
import { type Report, SEVERITIES } from '../core/report.js';
import { readDocument } from '../json/document.js';
import { conform } from '../json/shape.js';
import { LIMITS } from '../system/limits.js';

const finding = z.looseObject({
  rule: z.string(),
  severity: z.enum(SEVERITIES),
  message: z.string(),
  advice: z.string(),
});
const call = z.object({
  id: z.string(),
  route: z.enum(['tool', 'call-actor', 'platform']),
  arguments: z.record(z.string(), z.unknown()).optional(),
});

const reportFormat = z.object({
  formatVersion: z.literal(1),
  targets: z.array(
    z.object({
      name: z.string(),
      path: z.string().optional(),
      findings: z.array(finding),
      calls: z.array(call).optional(),
    }),
  ),
});

/** Reads a report that `--format json` or `--out` wrote. */
export function loadReport(file: string): Report {
  const document = readDocument(resolve(file), LIMITS.reportFileBytes);
  conform(document, reportFormat);
  return document.value as Report;
}
