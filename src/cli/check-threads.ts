import { availableParallelism } from 'node:os';
import type { Config } from '../core/settings.js';
import type { Prepared } from '../report/prepare.js';
import type { Found } from '../sources/discover.js';
import { onThreads } from '../system/threads.js';
import type { Briefing } from './check-worker.js';
import type { ExitCode } from './command.js';
import { openOutput, type ReportFlags } from './output.js';
import { progress } from './terminal.js';

/** Each takes memory of its own. */
const MOST_THREADS = 3;
const BATCH = 25;

/** Prints what one thread would. Undefined, with nothing done, where threads cannot help. */
export async function checkOnThreads(
  found: readonly Found[],
  flags: ReportFlags & { code: boolean },
  config: Config,
): Promise<ExitCode | undefined> {
  const count = Math.min(availableParallelism(), MOST_THREADS);
  // A saved listing would be copied whole with each batch of its tools.
  const hasListing = found.some((entry) => 'kind' in entry && entry.kind === 'tool');
  if (count < 2 || flags.baseline !== undefined || hasListing) return undefined;

  const batches = Array.from({ length: Math.ceil(found.length / BATCH) }, (_, at) =>
    found.slice(at * BATCH, (at + 1) * BATCH),
  );
  const { requests, write } = await openOutput(flags, config);
  const workerData: Briefing = { config, requests, code: flags.code };
  const file = new URL('./check-worker.js', import.meta.url);
  async function* prepared(): AsyncIterable<Prepared> {
    const report = progress('Checking');
    let done = 0;
    for await (const batch of onThreads<Prepared[]>(file, { workerData }, count, batches)) {
      yield* batch;
      done += batch.length;
      report(done, found.length);
    }
  }
  return write(prepared());
}
