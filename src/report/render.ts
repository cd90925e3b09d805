import type { Report } from '../core/report.js';
import { exitCodeOf } from '../engine/summary.js';
import { currentInvocation } from './commands.js';
import type { Format, FormatOptions } from './format.js';
import { FORMATS, type FormatName } from './index.js';
import { table } from './terminal/index.js';

export function renderWith(format: Format, report: Report, options: FormatOptions): string {
  const writer = format({ invocation: currentInvocation(), modelledServer: report.modelledServer, ...options });
  const begun = writer.begin?.() ?? '';
  return (
    begun + report.targets.map((target) => writer.add(writer.prepare(target))).join('') + writer.end(report.summary)
  );
}

/** A whole report as text. */
export async function renderReport(report: Report, format: FormatName, options: FormatOptions = {}): Promise<string> {
  return renderWith(await FORMATS[format](), report, options);
}

/** For a test. Throws where the command would not exit with 0, and the error's message is what the terminal shows. */
export function assertPasses(report: Report, options: FormatOptions = {}): void {
  if (exitCodeOf(report.summary, options.failOn) === 0) return;
  const error = new Error(renderWith(table, report, { verbose: options.failOn === 'note', ...options }));
  Error.captureStackTrace(error, assertPasses);
  throw error;
}
