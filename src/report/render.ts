import type { Report } from '../core/report.js';
import type { FormatOptions } from './format.js';
import { FORMATS, type FormatName } from './index.js';

/** A whole report as text. */
export async function renderReport(report: Report, format: FormatName, options: FormatOptions = {}): Promise<string> {
  const writer = (await FORMATS[format]())(options);
  return (
    (writer.begin?.() ?? '') +
    report.targets.map((target) => writer.target(target)).join('') +
    writer.end(report.summary)
  );
}
