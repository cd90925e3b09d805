import { type CheckOptions, check } from '../check.js';
import type { Report } from '../core/report.js';
import type { LoadOptions } from '../core/target.js';

/** The report of `firstcall verify`: each Actor's default build, checked and compared with its local schema. */
export async function verify(
  paths: string | readonly string[],
  options: CheckOptions & LoadOptions = {},
): Promise<Report> {
  // Only now, since apify-client takes longer to load than a whole check.
  const { loadForVerifying } = await import('./verify.js');
  const { owner = options.config?.owner, onProgress } = options;
  return check(await loadForVerifying([paths].flat(), { owner, onProgress }, options.config), options);
}
