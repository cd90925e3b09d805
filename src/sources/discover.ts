import { realpathSync, statSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import type { Target } from '../core/target.js';
import { asDoubt, type Doubt, doubtInWords } from '../doubts/index.js';
import { isObject } from '../json/values.js';
import { displayPath } from '../system/paths.js';
import { savedTools, toolsPath } from './listing.js';
import { type LocatedActor, locateActor, readOrReport, schemaFileOf } from './schema-location.js';
import { asActorFolder, SKIPPED_FOLDERS, walk } from './walk.js';

/** An Actor whose schema is yet to be read, or a target that is complete. */
export type Found = LocatedActor | Target;

export function undeterminedTarget(name: string, given: Doubt | string): Target {
  const doubt = asDoubt(given);
  return { kind: 'unreadable', name, doubt, undetermined: doubtInWords(doubt), problems: [] };
}

const WILDCARD = /[*?[{]/;

const isSettingsFolder = (path: string) => basename(path).toLowerCase() === '.actor';

export function kindOf(path: string): 'folder' | 'file' | undefined {
  try {
    return statSync(path).isDirectory() ? 'folder' : 'file';
  } catch {
    return undefined;
  }
}

export function actorAround(file: string): LocatedActor | undefined {
  try {
    const folder = asActorFolder(isSettingsFolder(dirname(file)) ? dirname(dirname(file)) : dirname(file));
    return folder && locateActor(folder);
  } catch {
    return undefined;
  }
}

/** A file that was named outright is always a target. One that a glob matched must look like one. */
function fromFile(file: string, isNamed: boolean): Found[] {
  const actor = actorAround(file);
  if (actor && (file === schemaFileOf(actor) || file === actor.definitionFile)) return [actor];

  const isSchemaName = /^input_schema\.json$/i.test(basename(file));
  if (actor && isSchemaName && !isNamed) return [actor];
  const document = readOrReport(file, []);
  const at = toolsPath(document?.value);
  if (document && at) return savedTools(document, at);
  const isSchema = document
    ? isObject(document.value) && 'schemaVersion' in document.value
    : /schema/i.test(basename(file));
  if (!isNamed && !isSchema && !isSchemaName) return [];
  const name = actor && isSchemaName ? actor.name : basename(file).replace(/\.json5?$/i, '');
  return [{ name, schema: { file }, folder: isSchemaName ? actor?.folder : undefined, problems: [] }];
}

function fromPath(path: string, isNamed: boolean, visited: Set<string>): Found[] {
  if (kindOf(path) !== 'folder') return fromFile(path, isNamed);
  const { folders, unreadable } = walk(isSettingsFolder(path) ? dirname(path) : path, visited);
  const refused = unreadable.map((folder) =>
    undeterminedTarget(displayPath(folder.path), `the folder cannot be read: ${folder.cause}`),
  );
  return [...folders.map(locateActor), ...refused];
}

/** The folder that a glob's matches are all in. */
export const globStart = (pattern: string): string =>
  pattern.slice(0, pattern.lastIndexOf('/', pattern.search(WILDCARD)) + 1);

/**
 * What one path or glob holds. Throws nothing: where there is nothing, the answer says why.
 * `visited` gets the folders that were searched.
 */
export async function discover(pattern: string, visited: Set<string>): Promise<Found[] | string> {
  if (kindOf(pattern)) {
    const found = fromPath(resolve(pattern), true, visited);
    return found.length > 0
      ? found
      : kindOf(pattern) === 'file'
        ? 'it lists no tools'
        : 'it holds no Actor (no .actor/actor.json and no INPUT_SCHEMA.json)';
  }
  if (!WILDCARD.test(pattern)) return 'there is no such file or folder';
  // The search starts in the glob's own folder, since nothing above the start can be ignored.
  const start = globStart(pattern);
  const { glob } = await import('tinyglobby');
  const ignore = SKIPPED_FOLDERS.map((name) => `**/${name}/**`);
  const matches = await glob(pattern.slice(start.length), {
    cwd: resolve(start),
    ignore,
    dot: true,
    onlyFiles: false,
    expandDirectories: false,
    caseSensitiveMatch: false,
    absolute: true,
  });
  const found = matches
    .sort()
    .map((match) => resolve(match))
    .filter((match) => /\.json5?$/i.test(match) || kindOf(match) === 'folder')
    .flatMap((match) => fromPath(match, false, visited));
  return found.length > 0 ? found : 'it matches no Actor, schema or listing';
}

/** Each Actor once. A lone schema file that is some Actor's, as in a monorepo's shared folder, is no Actor itself. */
export function withoutRepeats(found: Found[]): Found[] {
  const actors = found.filter((entry): entry is LocatedActor => !('kind' in entry));
  const claimed = new Set(actors.filter(({ definitionFile }) => definitionFile).map(schemaFileOf));
  const chosen = new Map<string | undefined, LocatedActor>();
  for (const actor of actors) {
    if (!actor.definitionFile && claimed.has(schemaFileOf(actor))) continue;
    const key = actor.folder ? realpathSync.native(actor.folder) : schemaFileOf(actor);
    if (!chosen.get(key)?.definitionFile) chosen.set(key, actor.definitionFile ? actor : (chosen.get(key) ?? actor));
  }
  const kept = new Set<Found>(chosen.values());
  return found.filter((entry) => 'kind' in entry || kept.has(entry));
}
