import type { TargetReport } from '../core/report.js';

/** Makes a function that numbers a name from its second use on: `a`, `a~2`, `a~3`. */
export function distinctNames(): (name: string) => string {
  const counts = new Map<string, number>();
  return (name) => {
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    return count > 1 ? `${name}~${count}` : name;
  };
}

/** Each path without the folders at its start, and the parts at its end, that all of them share. */
export function distinctParts(paths: readonly string[]): string[] {
  const lists = paths.map((path) => path.split('/'));
  const [first = []] = lists;
  const isShared = (at: number) => lists.every((list) => list.at(at) === first.at(at));
  let [start, end] = [0, 0];
  while (start < first.length && isShared(start)) start++;
  while (start + end < first.length && isShared(-1 - end)) end++;
  return lists.map((list) => list.slice(start, list.length - end).join('/'));
}

/** For each target, the least part of its path that tells it from its namesakes. Undefined where it has none. */
export function namesakeHints(targets: readonly Pick<TargetReport, 'name' | 'path'>[]): (string | undefined)[] {
  const byName = Map.groupBy(targets.keys(), (at) => targets[at]?.name);
  const hints: (string | undefined)[] = targets.map(() => undefined);
  for (const places of byName.values()) {
    if (places.length < 2) continue;
    const parts = distinctParts(places.map((at) => targets[at]?.path ?? ''));
    const starts = parts.map((part) => part.split('/')[0]);
    const chosen = new Set(starts).size === starts.length ? starts : parts;
    for (const [index, at] of places.entries()) hints[at] = chosen[index] || undefined;
  }
  return hints;
}
