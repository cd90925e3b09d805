import { basename, dirname, join, resolve } from 'node:path';
import type { ReadProblem } from '../core/target.js';
import { FileError, type JsonDocument, locator, readDocument } from '../json/document.js';
import { isObject, type JsonObject } from '../json/values.js';
import { existingPath, pick } from '../system/any-case.js';
import { displayPath } from '../system/paths.js';
import { quote } from '../text/words.js';
import type { ActorFolder } from './walk.js';

/** What an Actor's folder says of it, before its schema file is read. */
export interface LocatedActor {
  folder?: string;
  /** Without the owner. */
  name: string;
  definition?: JsonObject;
  definitionFile?: string;
  schema?: { file: string } | { document: JsonDocument; key: string };
  /** There is a schema, and it is not known where. */
  isLost?: boolean;
  problems: ReadProblem[];
}

/** Reads a file, and adds what is wrong with it to `problems`. */
export function readOrReport(file: string, problems: ReadProblem[]): JsonDocument | undefined {
  try {
    const document = readDocument(file);
    if (document.looseAt) {
      problems.push({
        rule: 'not-strict-json',
        message: `${basename(file)} is not strict JSON, so Apify's CLI and SDK cannot parse it.`,
        advice: 'Remove comments and trailing commas, and put keys and text in double quotes.',
        location: { file: displayPath(file), ...document.looseAt },
      });
    }
    return document;
  } catch (error) {
    if (!(error instanceof FileError)) throw error;
    const message = error.reason.replace(/^the (file|JSON)/, basename(file));
    problems.push({
      rule: 'invalid-schema',
      message: `${message}.`,
      advice: 'Mend the file. Nothing in it can be checked until then.',
      location: error.location,
    });
    return undefined;
  }
}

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

function followPointer(
  document: JsonDocument,
  definition: JsonObject,
  located: LocatedActor,
  settings: ActorFolder['settings'],
): void {
  const key = ['input', 'inputSchema'].find((name) => definition[name] !== undefined && definition[name] !== null);
  if (key === undefined) return;
  const pointer = definition[key];
  if (typeof pointer !== 'string') {
    located.schema = { document, key };
    return;
  }
  const wanted = resolve(dirname(document.file), pointer);
  const isListed = dirname(wanted) === settings?.path && settings.files.includes(basename(wanted));
  const file = isListed ? wanted : existingPath(wanted);
  if (file) {
    located.schema = { file };
    return;
  }
  located.isLost = true;
  located.problems.push({
    rule: 'invalid-schema',
    message: `"${key}" points to ${quote(pointer, 200)}, and there is no such file.`,
    advice: 'Correct the path. It is relative to the .actor folder, with forward slashes.',
    location: locator(document)([key]),
  });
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
      followPointer(document, document.value, located, settings);
    } else {
      located.isLost = true;
      if (document) {
        const location = locator(document)([]);
        located.problems.push({
          rule: 'invalid-schema',
          message: 'actor.json must hold a JSON object.',
          advice: 'Mend the file.',
          location,
        });
      }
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
