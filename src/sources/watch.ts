import { realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { UserError } from '../system/errors.js';
import { FolderWatcher } from '../system/folder-watcher.js';
import { actorAround, type Found, kindOf, STDIN } from './discover.js';
import { globStart } from './glob.js';
import { isPublishedName, noTarget, searchLocally, wantedPaths } from './load.js';
import { type LocatedActor, schemaFileOf } from './schema-location.js';
import { storageFilesOf } from './storage-schemas.js';

/** The targets, in order. A key changes whenever a file of its target does. */
export type Snapshot = Map<string, Found>;

export interface Change {
  snapshot: Snapshot;
  /** The real paths of the source and data files that were saved. */
  saved: string[];
  /** Watches more files from now on, such as sources outside the targets' folders. */
  follow(files: readonly string[]): void;
}

const SOURCE_FILE = /(\.([cm]?[jt]sx?|json|txt|csv|ya?ml)|Dockerfile)$/i;

const filesOf = (entry: Found): string[] =>
  ('kind' in entry
    ? [entry.source?.document.file]
    : [entry.definitionFile, schemaFileOf(entry), ...storageFilesOf(entry)]
  ).filter((file) => file !== undefined);

/** Changes whenever the file does. */
export function stampOf(file: string): string {
  try {
    const { ino, size, ctimeMs } = statSync(file);
    return `${file} ${ino} ${size} ${ctimeMs}`;
  } catch {
    return '';
  }
}

function keyOf(entry: Found): string {
  const place = 'kind' in entry ? [entry.source?.at, entry.kind === 'unreadable' && entry.doubt] : entry.folder;
  return JSON.stringify([entry.name, place, filesOf(entry).map(stampOf)]);
}

/** A change is reported under the file's real path, wherever a link to it is. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
  }
}

/** Gives the targets at once, and again after each change that may bear on them or on `alsoWatched`. */
export async function* watchTargets(
  paths: readonly string[],
  alsoWatched: readonly string[],
  signal: AbortSignal,
): AsyncIterable<Change> {
  const wanted = wantedPaths(paths);
  if (wanted.some(isPublishedName)) throw new UserError('--watch follows local files, and an apify: target has none.');
  if (wanted.includes(STDIN)) throw new UserError('--watch follows local files, and cannot read stdin again.');
  const watcher = new FolderWatcher();
  const starts = wanted.map((path) => (kindOf(path) ? dirname(resolve(path)) : resolve(globStart(path))));
  let [keys, found]: [string[], Found[]] = [[], []];
  /** By file, the places in `found` of the Actors that read it. */
  let readers = new Map<string, number[]>();
  let known = new Set<string>();

  async function search(isFirst = false): Promise<void> {
    const local = await searchLocally(wanted);
    if (isFirst && local.misses.length === wanted.length) throw noTarget(local.misses);
    ({ found } = local);
    keys = found.map(keyOf);
    readers = new Map();
    const folders = local.searched.flatMap((visited) => [...visited]);
    const files = alsoWatched.map((file) => realPath(resolve(file)));
    for (const [at, entry] of found.entries()) {
      for (const file of filesOf(entry)) {
        const real = realPath(file);
        files.push(real);
        if (!('kind' in entry) && entry.folder) readers.getOrInsert(real, []).push(at);
      }
    }
    // The .actor folder of an Actor to be holds no file of a target yet.
    const settings = folders.map((folder) => join(folder, '.actor'));
    const watched = [...starts.map(realPath), ...folders, ...settings, ...files.map(dirname)];
    known = new Set([...files, ...watched]);
    if (watcher.add(new Set(watched))) await search();
  }

  /** Takes in a saved file with no new search, which is slow for many Actors. False if that cannot be done. */
  function reread(path: string): boolean {
    const places = kindOf(path) === 'file' ? readers.get(path) : undefined;
    for (const at of places ?? []) {
      const before = found[at] as LocatedActor;
      const actor = before.definitionFile ? actorAround(before.definitionFile) : before;
      if (!actor || !isDeepStrictEqual(filesOf(actor), filesOf(before))) return false;
      [found[at], keys[at]] = [actor, keyOf(actor)];
    }
    return places !== undefined;
  }

  const snapshot = (): Snapshot => new Map(found.map((entry, at) => [keys[at] as string, entry]));
  const follow = (files: readonly string[]) => void watcher.add(new Set(files.map((file) => dirname(file))));
  const matters = (path: string) => known.has(path) || /\.json5?$/i.test(path) || kindOf(path) === 'folder';
  try {
    await search(true);
    if (!signal.aborted) yield { snapshot: snapshot(), saved: [], follow };
    while (!signal.aborted) {
      const paths = await watcher.changes(signal);
      const [changed, saved] = [paths.filter(matters), paths.filter((path) => SOURCE_FILE.test(path))];
      if (changed.length + saved.length === 0) continue;
      if (!changed.every(reread)) await search();
      yield { snapshot: snapshot(), saved, follow };
    }
  } finally {
    watcher.close();
  }
}
