import { type Dirent, existsSync, readdir } from 'node:fs';
import { resolve } from 'node:path';
import { causeOf } from '../system/errors.js';
import { SKIPPED_GLOBS, type Walk } from './walk.js';

const WILDCARD = /[*?[{]/;

export const isGlob = (pattern: string): boolean => WILDCARD.test(pattern);

/** The folder that a glob's matches are all in. */
export const globStart = (pattern: string): string =>
  pattern.slice(0, pattern.lastIndexOf('/', pattern.search(WILDCARD)) + 1);

/** The library drops a link that leads nowhere. Listed as a file, it is matched, and then reported as unreadable. */
const keepBrokenLink = (entry: Dirent, folder: string): Dirent =>
  entry.isSymbolicLink() && !existsSync(resolve(folder, entry.name))
    ? Object.assign(entry, { isFile: () => true, isSymbolicLink: () => false })
    : entry;

/** The files and folders that a glob matches, in name order, and the folders that it could not look in. */
export async function expandGlob(pattern: string): Promise<{ matches: string[]; unreadable: Walk['unreadable'] }> {
  const unreadable: Walk['unreadable'] = [];
  // The library passes over a folder that it cannot list, and so would hide the targets in it.
  const recordingReaddir = (path: string, options: { withFileTypes: true }, done: (...results: unknown[]) => void) =>
    readdir(path, options, (error, entries) => {
      if (error && error.code !== 'ENOENT' && error.code !== 'ENOTDIR')
        unreadable.push({ path: resolve(path), cause: causeOf(error) });
      done(
        error,
        entries?.map((entry) => keepBrokenLink(entry, path)),
      );
    });
  // The search starts in the glob's own folder, since nothing above the start can be ignored.
  const start = globStart(pattern);
  const { glob } = await import('tinyglobby');
  const matches = await glob(pattern.slice(start.length), {
    cwd: resolve(start),
    ignore: SKIPPED_GLOBS,
    dot: true,
    onlyFiles: false,
    expandDirectories: false,
    caseSensitiveMatch: false,
    absolute: true,
    fs: { readdir: recordingReaddir as typeof readdir },
  });
  return {
    matches: matches.sort().map((match) => resolve(match)),
    unreadable: unreadable.sort((a, b) => a.path.localeCompare(b.path)),
  };
}
