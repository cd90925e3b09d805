import { type Dirent, readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, sep } from 'node:path';
import { causeOf } from '../system/errors.js';

const SKIPPED_FOLDERS = ['node_modules', '.git', '.hg', '.svn', '.venv', 'venv', '__pycache__'];

/** Apify's SDK saves the data of local runs in these, though a user may also give an Actor such a name. */
export const STORAGE_FOLDERS = ['storage', 'apify_storage'];
const DATA_FOLDERS = ['datasets', 'key_value_stores', 'request_queues'];

export const SKIPPED_GLOBS = [
  ...SKIPPED_FOLDERS,
  ...STORAGE_FOLDERS.flatMap((storage) => DATA_FOLDERS.map((name) => `${storage}/${name}`)),
].map((path) => `**/${path}/**`);

const isSkipped = (name: string, parent: string) =>
  SKIPPED_FOLDERS.includes(name) ||
  name.toLowerCase() === '.actor' ||
  (DATA_FOLDERS.includes(name) && STORAGE_FOLDERS.includes(basename(parent)));

/** Folders of an Actor into which builds copy its schema. */
const CODE_FOLDERS = ['src', 'dist', 'build', 'lib'];

/** A folder that may be an Actor's, with the names of the files that say so. */
export interface ActorFolder {
  path: string;
  files: string[];
  /** Its `.actor` folder, in whatever letter case. */
  settings?: { path: string; files: string[] };
}

export interface Walk {
  folders: ActorFolder[];
  unreadable: { path: string; cause: string }[];
}

const TELLING_FILE = /^(input_schema|apify)\.json$/i;

const inside = (folder: string, name: string) => (folder.endsWith(sep) ? folder + name : folder + sep + name);

function isFolder(entry: Dirent, folder: string): boolean {
  if (!entry.isSymbolicLink()) return entry.isDirectory();
  try {
    return statSync(inside(folder, entry.name)).isDirectory();
  } catch {
    return false;
  }
}

export function asActorFolder(
  path: string,
  entries = readdirSync(path, { withFileTypes: true }),
): ActorFolder | undefined {
  const files = entries.filter((entry) => TELLING_FILE.test(entry.name)).map(({ name }) => name);
  const settingsName = entries.find((entry) => entry.name.toLowerCase() === '.actor' && isFolder(entry, path))?.name;
  const settingsPath = settingsName && inside(path, settingsName);
  const settings = settingsPath ? { path: settingsPath, files: readdirSync(settingsPath) } : undefined;
  const isActor = files.length > 0 || settings?.files.some((name) => /^(actor|input_schema)\.json$/i.test(name));
  return isActor ? { path, files, settings } : undefined;
}

/** Finds Actors at any depth, in name order. A folder that links lead to is visited once, so loops end. */
export function walk(root: string, visited: Set<string>): Walk {
  const found: Walk = { folders: [], unreadable: [] };
  const linked: string[] = [];

  /** In an Actor's code or stored data, a lone schema is a copy, so only a `.actor` folder marks another Actor. */
  function visit(path: string, realPath: string, part?: 'code' | 'storage'): void {
    if (visited.has(realPath)) return;
    visited.add(realPath);
    try {
      const entries = readdirSync(path, { withFileTypes: true });
      const actor = asActorFolder(path, entries);
      if (actor && (actor.settings || !part)) found.folders.push(actor);
      for (const entry of entries) {
        const { name } = entry;
        if (!isFolder(entry, path) || isSkipped(name, path)) continue;
        const isStorage = part === 'storage' || (actor && STORAGE_FOLDERS.includes(name));
        const isCode = actor && CODE_FOLDERS.includes(name);
        if (entry.isSymbolicLink()) linked.push(inside(path, name));
        else visit(inside(path, name), inside(realPath, name), isStorage ? 'storage' : isCode ? 'code' : undefined);
      }
    } catch (error) {
      found.unreadable.push({ path, cause: causeOf(error) });
    }
  }

  visit(root, realpathSync(root));
  // Links go last, so that a folder is known by its own path.
  for (const link of linked) visit(link, realpathSync(link));
  return found;
}
