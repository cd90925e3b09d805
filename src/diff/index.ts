import { collectReport } from '../check.js';
import type { Report, TargetReport } from '../core/report.js';
import { dryRunExecutor } from '../dry-run/executor.js';
import { shareWork } from '../engine/share.js';
import { inOrder } from '../system/in-order.js';
import { type DiffOptions, type diffBatch, reportOnPair } from './pair-report.js';
import { type Pair, pairsOf } from './pairs.js';
import { readSide, type Side, type VersionSource } from './side.js';

export type { DiffOptions };

function reportsOn(pairs: Pair[], options: DiffOptions): AsyncIterable<TargetReport> {
  const here = (some: AsyncIterable<Pair> | Iterable<Pair>) =>
    inOrder(some, dryRunExecutor(options.code), (pair) => reportOnPair(pair, options));
  // A probe is a function, which no other thread can be given.
  if (options.probes?.length) return here(pairs);
  return shareWork(pairs, {
    here,
    onThread: (thread, batch) => thread.run<typeof diffBatch>('diffBatch', { pairs: batch, options }),
  });
}

/** The new version's reports, each with what it breaks, and its findings marked as new, known or fixed. */
export async function diffEach<Result>(
  oldSource: VersionSource,
  newSource: VersionSource,
  options: DiffOptions,
  use: (reports: AsyncIterable<TargetReport>) => Promise<Result>,
): Promise<Result> {
  const { config = {} } = options;
  const opened: Side[] = [];
  try {
    opened.push(await readSide(oldSource, newSource, config));
    opened.push(await readSide(newSource, oldSource, config));
    const sides = opened as [Side, Side];
    async function* reports() {
      for await (const report of reportsOn(pairsOf(...sides), options))
        yield sides.reduce((shown, side) => side.withOwnPaths?.(shown) ?? shown, report);
    }
    return await use(reports());
  } finally {
    for (const side of opened) side.close?.();
  }
}

/** The report of `firstcall diff`. */
export const diff = (old: VersionSource, now: VersionSource = '.', options: DiffOptions = {}): Promise<Report> =>
  diffEach(old, now, options, (reports) => collectReport(reports, true));
