import { findStartCommand } from '../sources/start-command.js';
import { type FileOptions, type FixPlan, planFile, type Sharers } from './plan-file.js';

const hasCode = (sharers: Sharers) =>
  sharers.some(
    (target) => target.kind === 'actor' && target.folder && findStartCommand(target.folder, target.definition),
  );

/** A thread's share of a repair. It leaves Actors with code to the main thread, which has the sandboxes. */
export async function fixBatch({
  files,
  options,
}: {
  files: Sharers[];
  options: FileOptions;
}): Promise<(FixPlan | undefined)[]> {
  const plans: (FixPlan | undefined)[] = [];
  for (const sharers of files)
    plans.push(options.code !== false && hasCode(sharers) ? undefined : await planFile(sharers, options));
  return plans;
}
