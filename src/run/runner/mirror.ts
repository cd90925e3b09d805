import {
  constants,
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  realpathSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename, join, parse } from 'node:path';
import { causeOf, Undetermined } from '../../system/errors.js';
import { displayPath } from '../../system/paths.js';
import { isEnvFile, isWithin } from '../preload/paths.js';
import { type LinkedPaths, linkedPaths } from './linked-paths.js';
import { ancestorsOf, type Project } from './project.js';

const STORAGES = ['storage', 'apify_storage', 'crawlee_storage'];
/** Every run gets a copy, so this much of the rest of the project is copied, the nearest first, and no more. */
const NEIGHBOURS = { entries: 200, bytes: 16 * 2 ** 20 };

/** Each file is copied to its own absolute path under the root, so that relative paths mean what they did. */
export const pathInCopy = (root: string, path: string): string => join(root, path.slice(parse(path).root.length));

const holdsPackages = (folder: string) => basename(folder) === 'node_modules' || existsSync(join(folder, 'pyvenv.cfg'));
const isActor = (folder: string) => existsSync(join(folder, '.actor'));

/**
 * Copies an Actor and its neighbours in the project under `root`, with empty env files. Installed packages, other
 * Actors and what is too large to copy are linked, so the run must be kept from writing to them.
 */
export function mirror(project: Project, root: string): LinkedPaths {
  const copyOf = (path: string) => pathInCopy(root, path);
  const isOwn = (path: string) => project.ownFolders.some((folder) => isWithin(path, folder));
  const leadsToOwn = (path: string) => project.ownFolders.some((folder) => isWithin(folder, path));
  const left = { ...NEIGHBOURS };
  const targets: string[] = [];

  function link(path: string): void {
    if (!existsSync(path)) return;
    const [target, isFolder] = [realpathSync(path), statSync(path).isDirectory()];
    if (!isFolder && (isEnvFile(path) || isEnvFile(target))) {
      writeFileSync(copyOf(path), '');
      return;
    }
    const isInside = isWithin(target, project.root);
    targets.push(target);
    symlinkSync(isInside && target !== path ? copyOf(target) : target, copyOf(path), isFolder ? 'junction' : 'file');
  }

  function copyFile(path: string): void {
    const size = isOwn(path) ? 0 : statSync(path).size;
    if (isEnvFile(path) || size > left.bytes) link(path);
    else {
      left.bytes -= size;
      copyFileSync(path, copyOf(path), constants.COPYFILE_FICLONE);
    }
  }

  /** Copies a folder's own entries, and gives the folders in it that are still to be done. */
  function copyFolder(folder: string): string[] {
    const entries = readdirSync(folder, { withFileTypes: true });
    const isNeeded = isOwn(folder) || leadsToOwn(folder);
    if (!isNeeded && entries.length > left.entries) {
      link(folder);
      return [];
    }
    if (!isNeeded) left.entries -= entries.length;
    mkdirSync(copyOf(folder), { recursive: true });
    return entries.flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.name === '.git') return [];
      if (entry.isDirectory() && leadsToOwn(path)) return [path];
      if (project.storageFolders.includes(folder) && STORAGES.includes(entry.name)) return [];
      if (entry.isDirectory() && !holdsPackages(path) && !isActor(path)) return [path];
      if (entry.isFile()) copyFile(path);
      else if (entry.isDirectory() || entry.isSymbolicLink()) link(path);
      return [];
    });
  }

  try {
    const queue = [project.root];
    for (const folder of queue) queue.push(...copyFolder(folder));
    for (const ancestor of ancestorsOf(project.root).slice(1)) link(join(ancestor, 'node_modules'));
  } catch (error) {
    const { path = project.root } = error as NodeJS.ErrnoException;
    throw new Undetermined({ code: 'cannot-copy', data: { path: displayPath(path), cause: causeOf(error) } });
  }
  return linkedPaths(project.root, targets);
}
