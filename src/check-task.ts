import { withOwnProbes } from '../probes/index.js';
import type { CheckBatch, Checked } from './check.js';
import { codelessExecutor, needsSandbox } from './dry-run/executor.js';
import { conclude } from './engine/conclude.js';
import { openAndExecute } from './engine/execute.js';
import { plan } from './engine/plan.js';
import { type FormatRequest, preparer } from './report/prepare.js';
import { readFound } from './sources/load.js';

/** A thread's share of a check. */
export async function checkBatch({
  entries,
  config,
  code,
  requests,
}: CheckBatch): Promise<(Checked<unknown> | undefined)[]> {
  const prepare = requests && (await preparer(requests as FormatRequest[]));
  const probes = withOwnProbes();
  const executor = codelessExecutor(code);
  const results: (Checked<unknown> | undefined)[] = [];
  for (const entry of entries) {
    const target = readFound(entry, config?.owner);
    const report = needsSandbox(target, code)
      ? undefined
      : conclude(await openAndExecute(plan(target, probes, config), executor));
    results.push(report && (prepare ? { finished: prepare(report) } : { report }));
  }
  return results;
}
