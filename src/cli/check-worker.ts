import { parentPort, workerData } from 'node:worker_threads';
import { checkEach } from '../check.js';
import type { Summary } from '../core/report.js';
import type { Config } from '../core/settings.js';
import { addToSummary, emptySummary } from '../engine/summary.js';
import type { FormatOptions } from '../report/format.js';
import { FORMATS, type FormatName } from '../report/index.js';
import type { Found } from '../sources/discover.js';
import { readFound } from '../sources/load.js';

export interface Briefing {
  config: Config;
  format: FormatName;
  options: FormatOptions;
}

export interface CheckedBatch {
  pieces: unknown[];
  summary: Summary;
}

const { config, format, options }: Briefing = workerData;
const { steps } = (await FORMATS[format]())(options);

parentPort?.on('message', async (batch: Found[]) => {
  const checked: CheckedBatch = { pieces: [], summary: emptySummary(false) };
  const targets = batch.map((entry) => readFound(entry, config.owner));
  for await (const report of checkEach(targets, { config })) {
    addToSummary(checked.summary, report);
    checked.pieces.push(steps?.prepare(report));
  }
  parentPort?.postMessage(checked);
});
