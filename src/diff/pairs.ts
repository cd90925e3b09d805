import { existsSync } from 'node:fs';
import { listTool } from '../apify/model.js';
import type { Finding } from '../core/report.js';
import type { Target } from '../core/target.js';
import type { Doubt } from '../doubts/index.js';
import type { Side } from './side.js';

/** One tool in both versions, or in one of them. `doubt` says why it is not known to be missing from the other. */
export interface Pair {
  old?: Target;
  now?: Target;
  doubt?: Doubt;
  /** What saved reports said of the two. */
  saved?: Finding[];
  /** Nothing of the new version could be read. */
  isNewUnread?: boolean;
  /** The new version holds one target. */
  isNewAlone?: boolean;
}

/** An Actor's name without its owner, whether it is spelled as an Actor or as its tool. */
const shortName = ({ name }: Target) => name.replace(/^[\w.-]+?(\/|--)/, '').toLowerCase();
const lastParts = (count: number) => (target: Target) => target.path?.split('/').slice(-count).join('/');
const isPublished = (target: Target) => target.kind === 'actor' && target.platform !== undefined;
/** A listing that was read, and is empty. */
const isEmptyListing = (target: Target) => target.kind === 'unreadable' && target.doubt?.code === 'no-tools';

type Key = (target: Target) => string | undefined;

const exactName: Key = (target) => (target.kind === 'tool' ? target.name : shortName(target));

/** Tried in turn. A repository may hold many Actors with a template's name, so the place counts first. */
const KEYS: Key[] = [
  (target) => `${exactName(target)} ${target.path}`,
  ...[6, 5, 4, 3, 2].map((count) => (target: Target) => `${exactName(target)} ${lastParts(count)(target)}`),
  exactName,
  (target) => (target.kind === 'tool' ? undefined : target.path),
];

function groupsBy(targets: Iterable<Target>, key: Key): Map<string | undefined, Target[]> {
  const groups = Map.groupBy(targets, key);
  groups.delete(undefined);
  return groups;
}

function match(olds: Target[], nows: Target[]): Map<Target, Target> {
  const oldOf = new Map<Target, Target>();
  const [freeOld, freeNow] = [new Set(olds), new Set(nows)];
  const areActors = (targets: Target[]) => targets.some(({ kind }) => kind === 'actor');
  const isMixed = areActors(olds) !== areActors(nows);
  const isLone = [olds, nows].every(({ length, 0: only }) => length === 1 && only?.kind !== 'tool');
  for (const key of [...KEYS, ...(isMixed ? [shortName] : []), ...(isLone ? [() => ''] : [])]) {
    const oldGroups = groupsBy(freeOld, key);
    for (const [value, group] of groupsBy(freeNow, key)) {
      const others = oldGroups.get(value) ?? [];
      // Namesakes in one place are paired in their order. Elsewhere, a choice among several would be a guess.
      if (key !== KEYS[0] && (others.length !== 1 || group.length !== 1)) continue;
      for (const [at, old] of others.slice(0, group.length).entries()) {
        oldOf.set(group[at] as Target, old);
        freeOld.delete(old);
        freeNow.delete(group[at] as Target);
      }
    }
  }
  return oldOf;
}

/** Why a target that only one side has may be in the other after all. */
function whyUnsure(target: Target, side: 'old' | 'new', other: Side, unpaired: Target[]): Doubt | undefined {
  const place =
    other.unread?.find((folder) => `${target.path}/`.startsWith(`${folder}/`)) ??
    unpaired.find((each) => each.kind === 'unreadable' || exactName(each) === exactName(target))?.name;
  if (place !== undefined) return { code: 'maybe-there', data: { side, place } };
  const isElsewhere = isPublished(target)
    ? !other.targets.some(isPublished)
    : side === 'new' && other.targets.some(isPublished);
  return isElsewhere ? { code: 'no-counterpart', data: { side } } : undefined;
}

/** The new version's targets in their order, each with its old self, and then those that only the old version has. */
export function pairsOf(old: Side, now: Side): Pair[] {
  const [olds = [], nows = []] = [old, now].map(({ targets }) => targets.filter((target) => !isEmptyListing(target)));
  const oldOf = match(olds, nows);
  const paired = new Set(oldOf.values());
  const [added, dropped] = [nows.filter((target) => !oldOf.has(target)), olds.filter((target) => !paired.has(target))];
  const isAsked = (target: Target, other: Side) => !other.isOneName || target.kind === 'unreadable';
  // A report may cover more folders than the new version names, and Apify's listing has tools of its own.
  const isOutside = (target: Target) =>
    target.kind === 'tool'
      ? nows.some(({ kind }) => kind === 'actor') &&
        paired.size > 0 &&
        !nows.some(({ kind }) => kind === 'tool') &&
        !target.name.includes('--')
      : old.saved && target.kind === 'actor' && !now.saved && target.path !== undefined && existsSync(target.path);
  const isNewUnread = now.targets.every(({ kind }) => kind === 'unreadable');
  return [
    ...nows.flatMap((target): Pair | [] => {
      const before = oldOf.get(target);
      if (before) {
        const saved = [old.saved?.get(before), now.saved?.get(target)].flatMap((each) => each?.findings ?? []);
        return { old: before, now: target, saved, isNewUnread };
      }
      const isNewAlone = now.targets.length === 1;
      return isAsked(target, old) ? { now: target, doubt: whyUnsure(target, 'old', old, dropped), isNewAlone } : [];
    }),
    ...dropped
      .filter((target) => isAsked(target, now) && !isOutside(target))
      .map((target) => ({ old: target, doubt: whyUnsure(target, 'new', now, added) })),
  ];
}

/** An Actor can be compared with a saved listing only as the tool that Apify lists for it. */
export function inSameTerms(target: Target, other: Target): Target {
  const tool = target.kind === 'actor' && other.kind === 'tool' ? listTool(target.actor) : undefined;
  return tool ? { kind: 'tool', name: target.name, path: target.path, tool, problems: [] } : target;
}
