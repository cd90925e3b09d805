import { distance } from 'fastest-levenshtein';

/** A name without its letter case and separators. */
export const bareName = (name: string): string => name.toLowerCase().replace(/[_.\-\s]/g, '');

/** The known name that was most likely meant, if any is close. */
export function nearMiss(name: string, known: Iterable<string>): string | undefined {
  const bare = bareName(name);
  let closest: string | undefined;
  let least = Math.max(2, Math.floor(bare.length / 3)) + 1;
  for (const candidate of known) {
    const edits = distance(bare, bareName(candidate));
    if (edits < least && edits < bare.length) [closest, least] = [candidate, edits];
  }
  return closest;
}

/** " Did you mean "x"?", or nothing. */
export function didYouMean(name: string, known: Iterable<string>): string {
  const meant = nearMiss(name, known);
  return meant === undefined ? '' : ` Did you mean "${meant}"?`;
}
