import type { LoadOptions, Target } from '../contracts/target.js';
import { UserError } from '../system/errors.js';
import { readActor } from './actor-target.js';
import { discover, type Found, undeterminedTarget, withoutRepeats } from './discover.js';

export const PUBLISHED_PREFIX = 'apify:';

/** Targets that are read one at a time, as they are needed. */
export interface TargetStream extends Iterable<Target> {
  length: number;
}

/** Finds the targets. A path that holds none becomes an undetermined target; if all do, that is a UserError. */
export async function findTargets(paths: readonly string[], options: LoadOptions = {}): Promise<TargetStream> {
  const wanted = [...new Set(paths.length > 0 ? paths : ['.'])];
  const published = wanted.filter((path) => path.startsWith(PUBLISHED_PREFIX));
  const local: Found[][] = [];
  const misses: string[] = [];
  for (const path of wanted.filter((path) => !path.startsWith(PUBLISHED_PREFIX))) {
    const found = await discover(path);
    if (typeof found === 'string') misses.push(`${path}: ${found}`);
    local.push(typeof found === 'string' ? [undeterminedTarget(path, found)] : found);
  }
  if (misses.length === wanted.length) throw new UserError(`No target found. ${misses.join('; ')}`);

  const remote = published.length > 0 ? await (await import('./published.js')).loadPublished(published, options) : [];
  const found = [...withoutRepeats(local.flat()), ...remote];
  return {
    length: found.length,
    *[Symbol.iterator]() {
      for (const entry of found) yield 'kind' in entry ? entry : readActor(entry, options.owner);
    },
  };
}

/** Reads folders at any depth, schema files, saved listings, globs, and `apify:user/actor` or `apify:user/*`. */
export async function loadTargets(paths: string | readonly string[], options?: LoadOptions): Promise<Target[]> {
  return [...(await findTargets([paths].flat(), options))];
}
