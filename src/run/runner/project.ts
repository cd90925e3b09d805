import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isFolder } from '../../sources/entry-files.js';
import type { StartCommand } from '../../sources/start-command.js';
import { isWithin } from '../preload/paths.js';

/** Where an Actor's files are. The paths are real ones, with no links in them. */
export interface Project {
  /** The outermost folder whose files its code may import: its repository, or its Docker context. */
  root: string;
  /** The Actor's folder and that of its code, which are always copied whole. */
  ownFolders: string[];
  /** The folders whose storage is from the author's own runs. */
  storageFolders: string[];
}

export const ancestorsOf = (folder: string): string[] =>
  dirname(folder) === folder ? [folder] : [folder, ...ancestorsOf(dirname(folder))];

export function projectOf(folder: string, start: StartCommand): Project {
  const real = (paths: string[]) => paths.filter(isFolder).map((path) => realpathSync(path));
  const code = start.source && !start.source.includes('node_modules') ? [dirname(realpathSync(start.source))] : [];
  const ownFolders = real([folder, ...code]);
  const needed = real([...ownFolders, start.folder, start.context, ...(start.importPaths ?? [])]);
  const ancestors = ancestorsOf(folder).filter((ancestor) => needed.every((path) => isWithin(path, ancestor)));
  const holding = (name: string) => (ancestor: string) => existsSync(join(ancestor, name));
  const root = ancestors.find(holding('.git')) ?? ancestors.findLast(holding('package.json')) ?? ancestors[0] ?? folder;
  return { root, ownFolders, storageFolders: real([folder, start.folder]) };
}
