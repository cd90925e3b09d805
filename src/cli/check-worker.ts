import { parentPort, workerData } from 'node:worker_threads';
import { checkEach } from '../check.js';
import type { Config } from '../core/settings.js';
import { type FormatRequest, type Prepared, preparer } from '../report/prepare.js';
import type { Found } from '../sources/discover.js';
import { readFound } from '../sources/load.js';

export interface Briefing {
  config: Config;
  code: boolean;
  requests: FormatRequest[];
}

const { config, requests, code }: Briefing = workerData;
const prepare = await preparer(requests);

parentPort?.on('message', async (batch: Found[]) => {
  const prepared: Prepared[] = [];
  const targets = batch.map((entry) => readFound(entry, config.owner));
  for await (const report of checkEach(targets, { config, code })) prepared.push(prepare(report));
  parentPort?.postMessage(prepared);
});
