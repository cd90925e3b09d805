import { needsSandbox } from '../dry-run/executor.js';
import { type FileOptions, type FixPlan, type FoundSharers, planFile, readSharers } from './plan-file.js';

/** A thread's share of a repair. */
export async function fixBatch({
  files,
  options,
}: {
  files: FoundSharers[];
  options: FileOptions;
}): Promise<(FixPlan | undefined)[]> {
  const plans: (FixPlan | undefined)[] = [];
  for (const found of files) {
    const sharers = readSharers(found, options);
    const isLeft = sharers.some((target) => needsSandbox(target, options.code));
    plans.push(isLeft ? undefined : await planFile(sharers, options));
  }
  return plans;
}
