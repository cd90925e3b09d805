import { homedir } from 'node:os';
import { basename, dirname, resolve, sep } from 'node:path';
import { parseEnv } from 'node:util';
import { z } from 'zod';
import { FileError, type JsonDocument, readDocument, readTextFile } from '../../json/document.js';
import { conform, errorAt } from '../../json/shape.js';
import { isObject, type JsonPath, mapValues, own, valueAt } from '../../json/values.js';
import { didYouMean } from '../../text/near-miss.js';
import { listOf, spaced } from '../../text/words.js';
import type { ServerAddress } from './address.js';

/** VS Code says `servers`. */
const PLACES = [['mcpServers'], ['servers'], ['mcp', 'servers']];
const EDITOR_FOLDERS = ['.vscode', '.cursor'];
const REFERENCE = /\$\{([^}]*?)(?::-([^}]*))?\}/g;

// A process cannot be given a NUL character.
const text = z.string().regex(/^[^\0]*$/, 'it holds a NUL character');
const scalar = z.union([text, z.number(), z.boolean()]).transform(String);
/** VS Code writes null for a variable that the server should not get. */
const texts = z
  .record(text, scalar.nullable())
  .transform((all) =>
    Object.fromEntries(Object.entries(all).flatMap(([name, value]) => (value === null ? [] : [[name, value]]))),
  );

/** Hosts disagree on what a URL is called, and each adds keys of its own. */
const entryFormat = z.looseObject({
  command: text.min(1).optional(),
  args: z.array(scalar).optional(),
  env: texts.optional(),
  envFile: text.optional(),
  cwd: text.optional(),
  url: text.optional(),
  httpUrl: text.optional(),
  serverUrl: text.optional(),
  headers: texts.optional(),
});

/** A server of a config file whose entry cannot be used. The other servers still can. */
export interface UnusableServer {
  name: string;
  error: FileError;
}

/** An editor keeps its config one folder below the project, and starts servers in the project. */
function projectOf(file: string): { folder: string; isEditors: boolean } {
  const isEditors = EDITOR_FOLDERS.includes(basename(dirname(file)).toLowerCase());
  return { folder: isEditors ? dirname(dirname(file)) : dirname(file), isEditors };
}

/** Replaces the variables of VS Code, Cursor and Claude Code. */
function expander(document: JsonDocument, path: JsonPath): (text: string) => string {
  const { folder } = projectOf(document.file);
  const predefined = {
    workspaceFolder: folder,
    workspaceRoot: folder,
    workspaceFolderBasename: basename(folder),
    cwd: folder,
    userHome: homedir(),
    pathSeparator: sep,
    '/': sep,
  };
  const fail = (reference: string, cause: string) => {
    throw errorAt(document, path, `it uses ${reference}, ${cause}`);
  };

  /** VS Code asks the user for an input. Here it comes from the environment, or is the input's default. */
  function inputValue(id: string, reference: string): string {
    const variable = spaced(id).replaceAll(' ', '_').toUpperCase();
    const inputs = valueAt(document.value, [...path.slice(0, -2), 'inputs']);
    const fallback = Array.isArray(inputs) ? inputs.find((input) => input?.id === id)?.default : undefined;
    const value = own(process.env, variable) ?? fallback;
    return text.safeParse(value).data ?? fail(reference, `which the editor asks for; set ${variable} instead`);
  }

  return (given) =>
    given.replace(REFERENCE, (reference, name: string, fallback?: string) => {
      if (name.startsWith('input:')) return inputValue(name.slice('input:'.length), reference);
      const variable = name.replace(/^env:/, '');
      if (variable.includes(':')) return fail(reference, 'which only the editor can resolve');
      const value = own(predefined, name) ?? own(process.env, variable);
      const chosen = fallback !== undefined && !value ? fallback : value;
      return chosen ?? fail(reference, 'and there is no such environment variable here');
    });
}

function variablesIn(file: string): Record<string, string> {
  const saved = readTextFile(file);
  if (!text.safeParse(saved).success) throw new FileError(file, 'the file holds a NUL character; save it as UTF-8');
  return parseEnv(saved) as Record<string, string>;
}

function readEntry(document: JsonDocument, path: JsonPath, name: string): ServerAddress {
  const entry = conform(document, entryFormat, path);
  const expand = expander(document, path);
  const { command, args = [], env = {}, envFile, cwd, headers = {}, url = entry.httpUrl ?? entry.serverUrl } = entry;
  if (command === undefined) {
    if (url === undefined) throw errorAt(document, path, 'the server has neither a "command" nor a "url"');
    return { name, url: expand(url), headers: mapValues(headers, expand) };
  }
  const { folder, isEditors } = projectOf(document.file);
  const saved = envFile === undefined ? {} : variablesIn(resolve(folder, expand(envFile)));
  return {
    name,
    command: expand(command),
    args: args.map(expand),
    env: { ...saved, ...mapValues(env, expand) },
    cwd: isEditors ? resolve(folder, expand(cwd ?? '')) : cwd && expand(cwd),
  };
}

/** The named server of an agent host's config file, or with no name, all that are not disabled. Throws a FileError. */
export function serversInFile(file: string, wanted?: string): (ServerAddress | UnusableServer)[] {
  const document = readDocument(resolve(file));
  const place = PLACES.find((path) => isObject(valueAt(document.value, path)));
  const names = Object.keys((place && valueAt(document.value, place)) ?? {});
  if (!place || names.length === 0) throw errorAt(document, [], 'the file lists no server under "mcpServers"');
  if (wanted !== undefined) {
    if (names.includes(wanted)) return [readEntry(document, [...place, wanted], wanted)];
    const listed = `${didYouMean(wanted, names)} The file lists ${listOf(names, 12)}.`;
    throw errorAt(document, place, `there is no server "${wanted}".${listed}`);
  }
  const enabled = names.filter((name) => valueAt(document.value, [...place, name, 'disabled']) !== true);
  if (enabled.length === 0) throw errorAt(document, place, 'every server is disabled; name one with --server');
  return enabled.map((name) => {
    try {
      return readEntry(document, [...place, name], name);
    } catch (error) {
      if (!(error instanceof FileError) || enabled.length === 1) throw error;
      return { name, error };
    }
  });
}
