import { distance } from 'fastest-levenshtein';
import type { Config } from '../core/settings.js';
import { withoutOwner } from '../text/name-pattern.js';
import { bareName } from '../text/near-miss.js';
import { DEFAULT_OWNER } from './actor-target.js';
import type { Found } from './discover.js';

/** The names by which an entry with no wildcard matches a target. */
const spellingsOf = (name: string) => [name.toLowerCase(), withoutOwner(name).toLowerCase()];

const bareOwnName = (name: string) => bareName(withoutOwner(name));

/**
 * The place of the name that an entry misspells, or -1. The Actors of one portfolio have similar names, and a command
 * may check only some of them, so this allows fewer edits than the hint for a key does.
 */
function placeOfMeant(entry: string, candidates: ReadonlyMap<number, string>): number {
  const bare = bareOwnName(entry);
  let [meant, least] = [-1, (bare.length < 6 ? 1 : bare.length < 20 ? 2 : 3) + 1];
  for (const [at, name] of candidates) {
    const edits = Math.abs(name.length - bare.length) < least ? distance(bare, name) : least;
    if (edits < least && edits < bare.length) [meant, least] = [at, edits];
  }
  return meant;
}

/** Gives each target the names in the config that match no target of the list, and nearly match that one. */
export function markMisspellings<Entry extends Found>(
  found: readonly Entry[],
  config: Config = {},
  owner = config.owner ?? DEFAULT_OWNER,
): readonly Entry[] {
  const lists = [Object.keys(config.targets ?? {}), (config.ignore ?? []).flatMap(({ target }) => target ?? [])];
  if (lists.every(({ length }) => length === 0)) return found;
  const names = found.map((entry) => ('kind' in entry ? entry.name : `${owner}/${entry.name}`));
  const spellings = names.map(spellingsOf);
  const known = new Set(spellings.flat());
  const marks = new Map<number, string[]>();
  for (const list of lists) {
    const entries = new Set(list.map((entry) => entry.toLowerCase()));
    // A target that has an entry of its own is not the one that another entry was meant for.
    const candidates = new Map(
      names.flatMap((name, at) =>
        spellings[at]?.some((one) => entries.has(one)) ? [] : [[at, bareOwnName(name)] as const],
      ),
    );
    for (const entry of list) {
      const at = entry.includes('*') || known.has(entry.toLowerCase()) ? -1 : placeOfMeant(entry, candidates);
      if (at >= 0) marks.set(at, [...new Set([...(marks.get(at) ?? []), entry])]);
    }
  }
  return found.map((entry, at) => (marks.has(at) ? { ...entry, misspelledAs: marks.get(at) } : entry));
}
