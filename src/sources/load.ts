import type { Config } from '../core/settings.js';
import type { LoadOptions, Target } from '../core/target.js';
import { doubtInWords } from '../doubts/index.js';
import { UserError } from '../system/errors.js';
import { readActor } from './actor-target.js';
import { discover, type Found, withoutRepeats } from './discover.js';
import { markMisspellings } from './misspellings.js';
import { undeterminedTarget } from './undetermined.js';

export const PUBLISHED_PREFIX = 'apify:';

/** Targets that are read one at a time, as they are needed. */
export interface TargetStream extends Iterable<Target> {
  found: readonly Found[];
}

export interface LocalSearch {
  found: Found[];
  /** The folders that were looked in, for each path. */
  searched: Set<string>[];
  /** For each path that holds nothing, why. Each is in `found` too, as an undetermined target. */
  misses: string[];
}

export const wantedPaths = (paths: readonly string[]): string[] => [...new Set(paths.length > 0 ? paths : ['.'])];

export const isPublishedName = (path: string): boolean => path.startsWith(PUBLISHED_PREFIX);

export const noTarget = (misses: string[]) => new UserError(`No target found. ${misses.join('; ')}`);

export const readFound = (entry: Found, owner?: string): Target => ('kind' in entry ? entry : readActor(entry, owner));

export async function searchLocally(paths: readonly string[]): Promise<LocalSearch> {
  const lists: Found[][] = [];
  const searched: Set<string>[] = [];
  const misses: string[] = [];
  for (const path of paths) {
    const visited = new Set<string>();
    const found = await discover(path, visited);
    if (!Array.isArray(found)) misses.push(`${path}: ${doubtInWords(found)}`);
    lists.push(Array.isArray(found) ? found : [undeterminedTarget(path, found)]);
    searched.push(visited);
  }
  return { found: withoutRepeats(lists.flat()), searched, misses };
}

/** Finds the targets. A path that holds none becomes an undetermined target; if all do, that is a UserError. */
export async function findTargets(
  paths: readonly string[],
  options: LoadOptions = {},
  config?: Config,
): Promise<TargetStream> {
  const wanted = wantedPaths(paths);
  const published = wanted.filter(isPublishedName);
  const local = await searchLocally(wanted.filter((path) => !isPublishedName(path)));
  if (local.misses.length === wanted.length) throw noTarget(local.misses);

  const remote = published.length > 0 ? await (await import('./published.js')).loadPublished(published, options) : [];
  const found = markMisspellings([...local.found, ...remote], config, options.owner);
  return {
    found,
    *[Symbol.iterator]() {
      for (const entry of found) yield readFound(entry, options.owner);
    },
  };
}

/** Reads folders at any depth, schema files, saved listings, globs, `-` for stdin, and `apify:user/actor` or `apify:user/*`. */
export async function loadTargets(paths: string | readonly string[], options?: LoadOptions): Promise<Target[]> {
  return [...(await findTargets([paths].flat(), options))];
}
