import { setImmediate } from 'node:timers/promises';
import type { Argv } from 'yargs';
import { SEVERITIES, type TargetReport } from '../core/report.js';
import type { Config, FailOn } from '../core/settings.js';
import { baselineMarker } from '../engine/baseline.js';
import { addCounts, emptySummary, exitCodeOf } from '../engine/summary.js';
import { currentInvocation, type Invocation } from '../report/commands.js';
import type { FormatOptions } from '../report/format.js';
import { FORMATS, type FormatName } from '../report/index.js';
import { type FormatRequest, openWriter, type Prepared, preparer } from '../report/prepare.js';
import { UserError } from '../system/errors.js';
import { choiceOption, type ExitCode, repeatedOption, textOption } from './command.js';
import { ruleNamed } from './explain.js';
import { print, terminalOptions } from './terminal.js';

export const withReportOptions = <Flags>(parser: Argv<Flags>) =>
  parser.options({
    format: choiceOption('What to print [default: table]', Object.keys(FORMATS) as FormatName[]),
    out: textOption('Also write the HTML, JSON and CSV reports to this folder'),
    'fail-on': choiceOption('What makes the exit code 1 [default: error]', [...SEVERITIES, 'undetermined', 'never']),
    baseline: textOption('An earlier baseline or report.json; only new findings fail'),
    rule: repeatedOption('List every finding of this rule, and no other'),
    verbose: { describe: 'List every target and finding, notes included', type: 'boolean' },
  });

export interface ReportFlags {
  format?: FormatName;
  out?: string;
  failOn?: FailOn;
  baseline?: string;
  rule?: string[];
  verbose?: boolean;
  /** These three go into the commands that a report suggests. `_` starts with the name of this command. */
  _?: (string | number)[];
  config?: string;
  owner?: string;
}

/** The other formats are for programs, and always hold every finding. */
const SUMMARY_FORMATS: FormatName[] = ['table', 'markdown', 'github'];

function invocationOf({ _: [command] = [], config, owner }: ReportFlags): Invocation {
  const flags = Object.entries({ config, owner }).flatMap(([name, value]) => (value ? [`--${name}`, value] : []));
  return { ...currentInvocation(process.argv[1]), command: command?.toString(), flags };
}

function formatOptions(flags: ReportFlags, config: Config): FormatOptions {
  const { format = 'table', verbose, rule, failOn = config.failOn } = flags;
  if (rule && !SUMMARY_FORMATS.includes(format))
    throw new UserError(`--rule is for the formats ${SUMMARY_FORMATS.join(', ')}. ${format} holds every finding.`);
  const rules = rule?.flatMap((list) => list.split(',')).map(ruleNamed);
  return {
    ...terminalOptions(),
    verbose,
    rules,
    failOn,
    isDiff: flags._?.[0] === 'diff',
    invocation: invocationOf(flags),
  };
}

type Write = (text: string) => void | Promise<void>;

const BATCH_CHARACTERS = 64 * 1024;
/** A signal is heard only when the event loop turns. */
const LONGEST_TURN_MS = 100;

/** A format on its way to one place. Its text is batched, since each write is a system call. */
async function openOutlet(request: FormatRequest, write: Write) {
  const writer = await openWriter(request);
  let pending = writer.begin?.() ?? '';
  function add(text: string, isLast = false): void | Promise<void> {
    pending += text;
    if (!isLast && pending.length < BATCH_CHARACTERS) return;
    const batch = pending;
    pending = '';
    return write(batch);
  }
  return { request, writer, add };
}

export interface Output {
  /** What `preparer` takes, on this thread or another. */
  requests: FormatRequest[];
  /** With a baseline, each target goes through this before it is prepared, in order and on one thread. */
  mark?: (target: TargetReport) => TargetReport;
  /** Streams the report out, once, and gives the exit code. */
  write(targets: AsyncIterable<Prepared>): Promise<ExitCode>;
}

/** Reads the baseline and opens the output files, so that a bad one stops a command before it has done anything. */
export async function openOutput(flags: ReportFlags, config: Config, prints = true): Promise<Output> {
  const { out, baseline, format = 'table' } = flags;
  const options = formatOptions(flags, config);
  const mark =
    baseline === undefined
      ? undefined
      : baselineMarker((await import('../config/saved-report.js')).loadBaseline(baseline));
  const folder = out === undefined ? undefined : (await import('./out-folder.js')).openOutFolder(out, baseline);
  const fileOptions = { verbose: true, isDiff: options.isDiff, invocation: options.invocation };
  const outlets = await Promise.all([
    ...(prints ? [openOutlet({ name: format, options }, print)] : []),
    ...(folder?.files ?? []).map(({ writer, write }) => openOutlet({ name: writer, options: fileOptions }, write)),
  ]);

  async function write(targets: AsyncIterable<Prepared>): Promise<ExitCode> {
    const summary = emptySummary(mark !== undefined || options.isDiff === true);
    let turnedAt = performance.now();
    for await (const { counts, pieces } of targets) {
      addCounts(summary, summary.baseline ? counts : { ...counts, baseline: undefined });
      for (const [at, { writer, add }] of outlets.entries()) await add(writer.add(pieces[at]));
      if (performance.now() - turnedAt > LONGEST_TURN_MS) turnedAt = await setImmediate(performance.now());
    }
    for (const { writer, add } of outlets) await add(writer.end(summary), true);
    await folder?.commit();
    return exitCodeOf(summary, options.failOn);
  }

  return { requests: outlets.map(({ request }) => request), mark, write };
}

export type Emit = (reports: AsyncIterable<TargetReport> | Iterable<TargetReport>) => Promise<ExitCode>;

/** An output whose targets are prepared on this thread. */
export async function prepareOutput(flags: ReportFlags, config: Config, prints = true): Promise<Emit> {
  const { requests, mark = (target) => target, write } = await openOutput(flags, config, prints);
  const prepare = await preparer(requests);
  async function* prepared(reports: Parameters<Emit>[0]): AsyncIterable<Prepared> {
    for await (const report of reports) yield prepare(mark(report));
  }
  return (reports) => write(prepared(reports));
}
