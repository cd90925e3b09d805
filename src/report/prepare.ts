import type { Summary, TargetReport } from '../core/report.js';
import { addToSummary, emptySummary } from '../engine/summary.js';
import type { FormatOptions, ReportWriter } from './format.js';
import { WRITERS, type WriterName } from './index.js';

/** A format and its options, as plain data. */
export interface FormatRequest {
  name: WriterName;
  options: FormatOptions;
}

/** A target as the formats need it, as plain data: its own counts, those against a baseline included, and a piece for each request. */
export interface Prepared {
  counts: Summary;
  pieces: unknown[];
}

export const openWriter = async ({ name, options }: FormatRequest): Promise<ReportWriter> =>
  (await WRITERS[name]())(options);

/** Makes the function that does the formats' work on one target. It may run on any thread. */
export async function preparer(requests: readonly FormatRequest[]): Promise<(target: TargetReport) => Prepared> {
  const writers = await Promise.all(requests.map(openWriter));
  return (target) => {
    const counts = emptySummary(true);
    addToSummary(counts, target);
    return { counts, pieces: writers.map((writer) => writer.prepare(target)) };
  };
}
