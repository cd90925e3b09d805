import { join } from 'node:path';
import type { Argv } from 'yargs';
import { SEVERITIES, type TargetReport } from '../core/report.js';
import type { Config, FailOn } from '../core/settings.js';
import { baselineMarker } from '../engine/baseline.js';
import { addToSummary, emptySummary, exitCodeOf } from '../engine/summary.js';
import type { FormatOptions, ReportWriter } from '../report/format.js';
import { FILES, FORMATS, type FormatName } from '../report/index.js';
import { AtomicFile } from '../system/write-file.js';
import { choiceOption, type ExitCode, textOption } from './command.js';
import { log, print, terminalOptions } from './terminal.js';

export const withReportOptions = <Flags>(parser: Argv<Flags>) =>
  parser.options({
    format: choiceOption('What to print [default: table]', Object.keys(FORMATS) as FormatName[]),
    out: textOption('Also write the HTML, JSON and CSV reports to this folder'),
    'fail-on': choiceOption('What makes the exit code 1 [default: error]', [...SEVERITIES, 'undetermined', 'never']),
    baseline: textOption('An earlier report.json; only new findings fail'),
    verbose: { describe: 'List the notes too', type: 'boolean' },
  });

export interface ReportFlags {
  format?: FormatName;
  out?: string;
  failOn?: FailOn;
  baseline?: string;
  verbose?: boolean;
}

export type Emit = (reports: AsyncIterable<TargetReport> | Iterable<TargetReport>) => Promise<ExitCode>;

const BATCH_CHARACTERS = 64 * 1024;

/** A report on its way to one place. Its pieces are batched, since each write is a system call. */
class Outlet {
  private pending: string;

  constructor(
    readonly writer: ReportWriter,
    private readonly write: (text: string) => void | Promise<void>,
  ) {
    this.pending = writer.begin?.() ?? '';
  }

  add(text: string, isLast = false): void | Promise<void> {
    this.pending += text;
    if (!isLast && this.pending.length < BATCH_CHARACTERS) return;
    const batch = this.pending;
    this.pending = '';
    return this.write(batch);
  }
}

export const formatOptions = ({ verbose, failOn }: ReportFlags, config: Config): FormatOptions => ({
  ...terminalOptions(),
  verbose,
  failOn: failOn ?? config.failOn,
});

/**
 * Reads the baseline and opens the output files, so that a bad one stops a command before it has done anything.
 * The function that it returns streams the report out, once, and gives the exit code.
 */
export async function prepareOutput(flags: ReportFlags, config: Config, prints = true): Promise<Emit> {
  const { out, baseline, format = 'table' } = flags;
  const options = formatOptions(flags, config);
  const mark =
    baseline === undefined
      ? undefined
      : baselineMarker((await import('../config/saved-report.js')).loadReport(baseline));
  const outlets = prints ? [new Outlet((await FORMATS[format]())(options), print)] : [];
  const files: AtomicFile[] = [];
  for (const [name, load] of out === undefined ? [] : Object.entries(FILES)) {
    const file = new AtomicFile(join(out ?? '', name));
    files.push(file);
    outlets.push(new Outlet((await load())({ verbose: true }), (text) => file.write(text)));
  }

  return async (reports) => {
    const summary = emptySummary(mark !== undefined);
    for await (const report of reports) {
      const target = mark ? mark(report) : report;
      addToSummary(summary, target);
      for (const outlet of outlets) await outlet.add(outlet.writer.target(target));
    }
    for (const outlet of outlets) await outlet.add(outlet.writer.end(summary), true);
    for (const file of files) file.commit();
    if (out !== undefined) log(`Wrote ${Object.keys(FILES).join(', ')} to ${out}`);
    return exitCodeOf(summary, options.failOn);
  };
}
