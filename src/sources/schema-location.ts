import { basename, dirname, join, resolve } from 'node:path';
import { readProblem } from '../core/problems.js';
import type { ReadProblem } from '../core/target.js';
import { FileError, type JsonDocument, locator, readDocument } from '../json/document.js';
import { isObject, type JsonObject, type JsonPath } from '../json/values.js';
import { existingPath, pick } from '../system/any-case.js';
import { LIMITS } from '../system/limits.js';
import { displayPath } from '../system/paths.js';
import type { ActorFolder } from './walk.js';

/** What an Actor's folder says of it, before its schema file is read. */
export interface LocatedActor {
  folder?: string;
  /** Without the owner. */
  name: string;
  definition?: JsonObject;
  definitionFile?: string;
  /** Its actor.json, if that holds an object. */
  definitionDocument?: JsonDocument;
  schema?: { file: string } | { document: JsonDocument; at: JsonPath };
  /** There is a schema, and it is not known where. */
  isLost?: boolean;
  problems: ReadProblem[];
  misspelledAs?: string[];
}

/** The document, unless Apify could not read it. What Apify would object to is added to `problems`. */
export function asApifyReads(document: JsonDocument, problems: ReadProblem[]): JsonDocument | undefined {
  const { encoding, looseAt } = document;
  const file = basename(document.file);
  if (encoding !== 'utf-8') {
    problems.push(readProblem({ code: 'utf-16', file }, locator(document)([])));
    return undefined;
  }
  if (looseAt)
    problems.push(readProblem({ code: 'loose-json', file }, { file: displayPath(document.file), ...looseAt }));
  return document;
}

/** Reads a file that Apify reads too, and adds what is wrong with it to `problems`. */
export function readOrReport(path: string, problems: ReadProblem[]): JsonDocument | undefined {
  const file = basename(path);
  try {
    return asApifyReads(readDocument(path, LIMITS.schemaFileBytes, file), problems);
  } catch (error) {
    if (!(error instanceof FileError)) throw error;
    problems.push(readProblem({ code: 'unreadable-file', file, reason: error.reason }, error.location));
    return undefined;
  }
}

/** The file that a path in actor.json leads to, if there is one. */
export const fileAt = (definition: JsonDocument, pointer: string): string | undefined =>
  existingPath(resolve(dirname(definition.file), pointer));

export const missingFile = (definition: JsonDocument, at: JsonPath, pointer: string): ReadProblem =>
  readProblem({ code: 'missing-file', key: at.join('.'), pointer }, locator(definition)(at));

/** The deprecated places, in the order of Apify's CLI. */
function legacySchemaFile({ path, files, settings }: ActorFolder): string | undefined {
  const places = [...(settings ? [settings] : []), { path, files }];
  for (const matches of [
    (name: string) => name === 'INPUT_SCHEMA.json',
    (name: string) => name === 'input_schema.json',
    (name: string) => /^input_schema\.json$/i.test(name),
  ]) {
    for (const place of places) {
      const name = place.files.find(matches);
      if (name) return join(place.path, name);
    }
  }
  return undefined;
}

function followPointer(document: JsonDocument, definition: JsonObject, located: LocatedActor): void {
  const key = ['input', 'inputSchema'].find((name) => definition[name] !== undefined && definition[name] !== null);
  if (key === undefined) return;
  const pointer = definition[key];
  if (typeof pointer !== 'string') {
    located.schema = { document, at: [key] };
    return;
  }
  const file = fileAt(document, pointer);
  if (file) {
    located.schema = { file };
    return;
  }
  located.isLost = true;
  located.problems.push(missingFile(document, [key], pointer));
}

/** Finds the one schema that Apify would use for a folder. */
export function locateActor(folder: ActorFolder): LocatedActor {
  const located: LocatedActor = { folder: folder.path, name: basename(folder.path), problems: [] };
  const { settings } = folder;
  const definitionName = settings && pick(settings.files, 'actor.json');
  const legacyName = pick(folder.files, 'apify.json');

  if (settings && definitionName) {
    located.definitionFile = join(settings.path, definitionName);
    const document = readOrReport(located.definitionFile, located.problems);
    if (isObject(document?.value)) {
      located.definition = document.value;
      located.definitionDocument = document;
      followPointer(document, document.value, located);
    } else {
      located.isLost = true;
      if (document) located.problems.push(readProblem({ code: 'definition-not-object' }, locator(document)([])));
    }
  } else if (legacyName) {
    located.definitionFile = join(folder.path, legacyName);
    const legacy = readOrReport(located.definitionFile, [])?.value;
    if (isObject(legacy)) located.definition = { name: legacy.name };
  }

  const { name } = located.definition ?? {};
  if (typeof name === 'string' && name.trim() !== '') located.name = name.slice(name.lastIndexOf('/') + 1);
  const legacyFile = located.schema ? undefined : legacySchemaFile(folder);
  if (legacyFile) located.schema = { file: legacyFile };
  return located;
}

export const schemaFileOf = ({ schema }: LocatedActor): string | undefined =>
  schema && ('file' in schema ? schema.file : schema.document.file);
