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
import { basename, dirname, join, parse, resolve, sep } from 'node:path';
import type { JsonObject } from '../../json/values.js';
import { causeOf, Undetermined } from '../../system/errors.js';
import { displayPath } from '../../system/paths.js';

/** Where an Actor's files are. */
export interface Original {
  folder: string;
  /** The outermost folder whose files its code may import: its repository, or its Docker context. */
  project: string;
}

const LEFT_OUT = ['storage', 'apify_storage', 'crawlee_storage', '.git'];
/** It would bring in the credentials that the environment leaves out. */
const ENV_FILE = /^\.env(\.|$)/;

export const ancestorsOf = (folder: string): string[] =>
  dirname(folder) === folder ? [folder] : [folder, ...ancestorsOf(dirname(folder))];

const isWithin = (path: string, folder: string) => (path + sep).startsWith(join(folder, sep));

export function originalOf(given: string, { dockerContextDir }: JsonObject = {}): Original {
  const folder = realpathSync(given);
  const context = typeof dockerContextDir === 'string' ? resolve(folder, '.actor', dockerContextDir) : folder;
  const ancestors = ancestorsOf(folder);
  const repository = ancestors.find((ancestor) => existsSync(join(ancestor, '.git')));
  const isProject = (ancestor: string) =>
    ancestor === context || ancestor === repository || existsSync(join(ancestor, 'package.json'));
  return { folder, project: ancestors.findLast(isProject) ?? folder };
}

const holdsDependencies = (folder: string) =>
  basename(folder) === 'node_modules' || existsSync(join(folder, 'pyvenv.cfg'));

/**
 * Copies an Actor under `root`, at its own absolute path, so that what it writes misses its author's files.
 * Its dependencies and its neighbours in the project are linked, so that imports resolve as they do at home.
 * Gives the copy's folder.
 */
export function mirror({ folder, project }: Original, root: string): string {
  const copyOf = (path: string) => join(root, path.slice(parse(path).root.length));

  function link(path: string): void {
    if (!existsSync(path)) return;
    const [target, isFolder] = [realpathSync(path), statSync(path).isDirectory()];
    if (!isFolder && ENV_FILE.test(basename(path))) writeFileSync(copyOf(path), '');
    else {
      const isCopied = target !== path && isWithin(target, folder);
      symlinkSync(isCopied ? copyOf(target) : target, copyOf(path), isFolder ? 'junction' : 'file');
    }
  }

  function copy(parent: string): void {
    mkdirSync(copyOf(parent), { recursive: true });
    for (const entry of readdirSync(parent, { withFileTypes: true })) {
      const path = join(parent, entry.name);
      if (parent === folder && LEFT_OUT.includes(entry.name)) continue;
      if (entry.isDirectory() && !holdsDependencies(path)) copy(path);
      else if (entry.isFile() && !ENV_FILE.test(entry.name))
        copyFileSync(path, copyOf(path), constants.COPYFILE_FICLONE);
      else link(path);
    }
  }

  try {
    copy(folder);
    for (const ancestor of ancestorsOf(folder).slice(1)) {
      const names = isWithin(ancestor, project) ? readdirSync(ancestor) : ['node_modules'];
      for (const name of names)
        if (name !== '.git' && !isWithin(folder, join(ancestor, name))) link(join(ancestor, name));
    }
  } catch (error) {
    const { path = folder } = error as NodeJS.ErrnoException;
    throw new Undetermined(`${displayPath(path)} cannot be copied for a run: ${causeOf(error)}`);
  }
  return copyOf(folder);
}
