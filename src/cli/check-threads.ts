import { availableParallelism } from 'node:os';
import type { Config } from '../core/settings.js';
import { addCounts, emptySummary, exitCodeOf } from '../engine/summary.js';
import { FORMATS } from '../report/index.js';
import type { Found } from '../sources/discover.js';
import { onThreads } from '../system/threads.js';
import type { Briefing, CheckedBatch } from './check-worker.js';
import type { ExitCode } from './command.js';
import { formatOptions, type ReportFlags } from './output.js';
import { print, progress } from './terminal.js';

/** Each takes memory of its own. */
const MOST_THREADS = 3;
const BATCH = 25;

/** Prints what one thread would. Undefined, with nothing done, where threads cannot help. */
export async function checkOnThreads(
  found: readonly Found[],
  flags: ReportFlags,
  config: Config,
): Promise<ExitCode | undefined> {
  const { format = 'table', out, baseline } = flags;
  const count = Math.min(availableParallelism(), MOST_THREADS);
  const options = formatOptions(flags, config);
  const { begin, steps, end } = (await FORMATS[format]())(options);
  // A saved listing would be copied whole with each batch of its tools.
  const hasListing = found.some((entry) => 'kind' in entry && entry.kind === 'tool');
  if (count < 2 || !steps || out !== undefined || baseline !== undefined || hasListing) return undefined;

  const batches = Array.from({ length: Math.ceil(found.length / BATCH) }, (_, at) =>
    found.slice(at * BATCH, (at + 1) * BATCH),
  );
  const workerData: Briefing = { config, format, options };
  const file = new URL('./check-worker.js', import.meta.url);
  const [summary, report] = [emptySummary(false), progress('Checking')];
  await print(begin?.() ?? '');
  for await (const batch of onThreads<CheckedBatch>(file, { workerData }, count, batches)) {
    addCounts(summary, batch.summary);
    await print(batch.pieces.map(steps.add).join(''));
    report(summary.targets, found.length);
  }
  await print(end(summary));
  return exitCodeOf(summary, options.failOn);
}
