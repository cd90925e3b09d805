import { withOwnProbes } from '../probes/index.js';
import type { CheckBatch, Checked } from './check.js';
import type { Target } from './core/target.js';
import { dryRunExecutor } from './dry-run/executor.js';
import { conclude } from './engine/conclude.js';
import { openAndExecute } from './engine/execute.js';
import { plan } from './engine/plan.js';
import { type FormatRequest, preparer } from './report/prepare.js';
import { readFound } from './sources/load.js';
import { findStartCommand } from './sources/start-command.js';
import { Undetermined } from './system/errors.js';

/** A thread's share of a check. It leaves Actors with code to the main thread, which has the sandboxes. */
export async function checkBatch({
  entries,
  config,
  code,
  requests,
}: CheckBatch): Promise<(Checked<unknown> | undefined)[]> {
  const prepare = requests && (await preparer(requests as FormatRequest[]));
  const probes = withOwnProbes();
  const withCode = new Set<Target>();
  const executor = dryRunExecutor(code, async (target) => {
    if (findStartCommand(target.folder ?? '', target.definition)) withCode.add(target);
    throw new Undetermined({ code: 'no-code' });
  });
  const results: (Checked<unknown> | undefined)[] = [];
  for (const entry of entries) {
    const target = readFound(entry, config?.owner);
    const report = conclude(await openAndExecute(plan(target, probes, config), executor));
    results.push(withCode.has(target) ? undefined : prepare ? { finished: prepare(report) } : { report });
  }
  return results;
}
