// What a run can reach through the links in its copy. The deep searches are made once for each folder.
import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { globSync } from 'tinyglobby';
import { isFile, isFolder, namesIn } from '../../sources/entry-files.js';
import { isEnvFile, isWithin } from '../preload/paths.js';
import { ancestorsOf } from './project.js';

export interface LinkedPaths {
  /** The real files and folders that must not be written to. */
  readOnly: string[];
  /** The real env files among them and above them. */
  envFiles: string[];
}

function remembered(search: (folder: string) => string[]): (folder: string) => string[] {
  const found = new Map<string, string[]>();
  return (folder) => found.get(folder) ?? (found.set(folder, search(folder)).get(folder) as string[]);
}

function linksIn(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory() && entry.name.startsWith('@')) return linksIn(path);
    return entry.isSymbolicLink() && existsSync(path) ? [realpathSync(path)] : [];
  });
}

/** Workspaces, `file:` dependencies and `npm link` put links in node_modules. */
const linkedPackages = remembered((folder) => linksIn(folder).filter((target) => !isWithin(target, folder)));

const envFilesBelow = remembered((cwd) =>
  globSync(['**/.env*', '**/*.env'], {
    cwd,
    absolute: true,
    dot: true,
    caseSensitiveMatch: false,
    followSymbolicLinks: false,
    ignore: ['**/node_modules/**', '**/.git/**', '**/site-packages/**'],
  }),
);

const envFilesAbove = (path: string) =>
  ancestorsOf(path).flatMap((folder) =>
    namesIn(folder)
      .filter(isEnvFile)
      .map((name) => join(folder, name)),
  );

const isPackages = (path: string) => basename(path) === 'node_modules' && isFolder(path);

/**
 * Code that is linked from outside the project may write beside itself, so the folder that holds both is protected.
 * Where only the system's own folders hold both, the folder just above that code is.
 */
function surroundingsOf(target: string, root: string): string {
  const temporary = realpathSync(tmpdir());
  const around = ancestorsOf(target).filter((folder) => !isWithin(temporary, folder));
  return around.find((folder) => isWithin(root, folder)) ?? around[1] ?? target;
}

/** `targets` are the real paths that the copy of the project at `root` links to. */
export function linkedPaths(root: string, targets: readonly string[]): LinkedPaths {
  const reached = [...targets, ...targets.filter(isPackages).flatMap(linkedPackages)];
  const outside = [...new Set(reached)].filter((path) => !isWithin(path, root));
  const searched = [root, ...outside.filter((path) => isFolder(path) && !isPackages(path))];
  const envFiles = [...searched.flatMap(envFilesBelow), ...[root, ...outside].flatMap(envFilesAbove)];
  return {
    readOnly: [...new Set([root, ...outside.map((target) => surroundingsOf(target, root))])],
    envFiles: [...new Set(envFiles)].filter(isFile),
  };
}
