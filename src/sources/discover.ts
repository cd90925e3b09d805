import { realpathSync, statSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import type { ReadProblem, Target } from '../core/target.js';
import type { Doubt } from '../doubts/index.js';
import { FileError, type JsonDocument, readDocument, readStdinDocument } from '../json/document.js';
import { isObject } from '../json/values.js';
import { displayPath } from '../system/paths.js';
import { expandGlob, globStart, isGlob } from './glob.js';
import { savedTargets } from './listing.js';
import { asApifyReads, type LocatedActor, locateActor, schemaFileOf } from './schema-location.js';
import { storageFilesOf } from './storage-schemas.js';
import { undeterminedTarget } from './undetermined.js';
import { type ActorFolder, asActorFolder, STORAGE_FOLDERS, type Walk, walk } from './walk.js';

/** An Actor whose schema is yet to be read, or a target that is complete. */
export type Found = LocatedActor | Target;

export const STDIN = '-';

const isSettingsFolder = (path: string) => basename(path).toLowerCase() === '.actor';

export function kindOf(path: string): 'folder' | 'file' | undefined {
  try {
    return statSync(path).isDirectory() ? 'folder' : 'file';
  } catch {
    return undefined;
  }
}

function actorFolderAt(path: string): ActorFolder | undefined {
  try {
    return asActorFolder(path);
  } catch {
    return undefined;
  }
}

export function actorAround(file: string): LocatedActor | undefined {
  const folder = actorFolderAt(isSettingsFolder(dirname(file)) ? dirname(dirname(file)) : dirname(file));
  return folder && locateActor(folder);
}

function unreadableFile(error: unknown): Doubt {
  if (!(error instanceof FileError)) throw error;
  const { line, column } = error.location;
  return { code: 'unreadable-file', data: { reason: error.reason, line, column } };
}

const unreadableFolder = ({ path, cause }: Walk['unreadable'][number]) =>
  undeterminedTarget(displayPath(path), { code: 'unreadable-folder', data: { cause } });

/** A file that was named outright is always a target. One that a glob matched must look like one, if it can be read. */
function fromFile(file: string, isNamed: boolean): Found[] {
  const actor = actorAround(file);
  if (actor && (file === schemaFileOf(actor) || file === actor.definitionFile)) return [actor];
  // Such a file is checked with its Actor, and would be refused if it were taken for an input schema.
  if (actor && storageFilesOf(actor).includes(file)) return [actor];

  const isSchemaName = /^input_schema\.json$/i.test(basename(file));
  if (actor && isSchemaName && !isNamed) return [actor];
  let document: JsonDocument | undefined;
  try {
    document = readDocument(file);
  } catch (error) {
    // A schema that cannot be read is a finding, which is made when the Actor is read.
    const isSchema = isNamed || /schema/i.test(basename(file));
    if (!isSchema) return [undeterminedTarget(displayPath(file), unreadableFile(error))];
  }
  const tools = document && savedTargets(document);
  if (tools) return tools;
  const isOtherJson = document && !(isObject(document.value) && 'schemaVersion' in document.value);
  if (isOtherJson && !isNamed && !isSchemaName) return [];
  const name = actor && isSchemaName ? actor.name : basename(file).replace(/\.json5?$/i, '');
  return [{ name, schema: { file }, folder: isSchemaName ? actor?.folder : undefined, problems: [] }];
}

function fromPath(path: string, isNamed: boolean, visited: Set<string>): Found[] {
  if (kindOf(path) !== 'folder') return fromFile(path, isNamed);
  const { folders, unreadable } = walk(isSettingsFolder(path) ? dirname(path) : path, visited);
  return [...folders.map(locateActor), ...unreadable.map(unreadableFolder)];
}

async function fromStdin(): Promise<Found[] | Doubt> {
  try {
    const document = await readStdinDocument();
    const tools = savedTargets(document);
    if (tools) return tools;
    const problems: ReadProblem[] = [];
    const schema = asApifyReads(document, problems) && { document, at: [] };
    return [{ name: 'stdin', schema, isLost: !schema, problems }];
  } catch (error) {
    return unreadableFile(error);
  }
}

/** Whether a path below `start` is in the folder where some Actor's local runs save their data. */
function isStoredData(path: string, start: string): boolean {
  if (path.length <= start.length) return false;
  const parent = dirname(path);
  return (
    (STORAGE_FOLDERS.includes(basename(path)) && actorFolderAt(parent) !== undefined) || isStoredData(parent, start)
  );
}

async function fromGlob(pattern: string, visited: Set<string>): Promise<Found[]> {
  const start = resolve(globStart(pattern));
  const { matches, unreadable } = await expandGlob(pattern);
  const found = matches
    .filter((match) => /\.json5?$/i.test(match) || kindOf(match) === 'folder')
    .flatMap((match) => {
      const entries = fromPath(match, false, visited);
      return isStoredData(match, start) ? entries.filter((entry) => 'definitionFile' in entry) : entries;
    });
  // A folder that a walk has met is already among those found.
  const unmet = unreadable.filter(({ path }) => !found.some(({ name }) => name === displayPath(path)));
  return [...found, ...unmet.map(unreadableFolder)];
}

/**
 * What one path or glob holds. Throws nothing: where there is nothing, the answer says why.
 * `visited` gets the folders that were searched.
 */
export async function discover(pattern: string, visited: Set<string>): Promise<Found[] | Doubt> {
  if (pattern === STDIN) return fromStdin();
  const exists = kindOf(pattern) !== undefined;
  if (!exists && !isGlob(pattern)) return { code: 'no-such-path' };
  const found = exists ? fromPath(resolve(pattern), true, visited) : await fromGlob(pattern, visited);
  return found.length > 0 ? found : { code: exists ? 'no-actor' : 'no-match' };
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
