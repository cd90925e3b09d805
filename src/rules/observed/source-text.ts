import type { ObservedCall } from '../../core/calls.js';
import type { Examination } from '../../core/rule.js';
import type { Location } from '../../json/document.js';

/** A guard or a default is seldom further than this from the name of its field. */
const NEARBY_LINES = 2;

/** The places in the author's source where a text stands, in any letter case, with the lines around each. */
export function* placesOf({ execution }: Examination, text: string): Iterable<{ location: Location; nearby: string }> {
  const wanted = text.toLowerCase();
  for (const { file, text: source } of execution?.sources ?? []) {
    if (!source.toLowerCase().includes(wanted)) continue;
    const lines = source.split('\n');
    for (const [at, line] of lines.entries()) {
      const column = line.toLowerCase().indexOf(wanted) + 1;
      if (column === 0 || /^\s*(\/\/|\*|#)/.test(line)) continue;
      const nearby = lines.slice(Math.max(0, at - NEARBY_LINES), at + NEARBY_LINES + 1).join('\n');
      yield { location: { file, line: at + 1, column }, nearby };
    }
  }
}

/** Where a run's ending is decided: at its exit call or, if it runs off its end, at the call of `main` that wraps it. */
export function endOf(examination: Examination, { observed }: ObservedCall): Location | undefined {
  if (observed.location) return observed.location;
  for (const start of ['Actor.main(', 'Apify.main(', 'with Actor', 'Actor.init('])
    for (const { location } of placesOf(examination, start)) return location;
  return undefined;
}
