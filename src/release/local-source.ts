import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { basename, dirname, join, relative, sep } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { globSync } from 'tinyglobby';
import { CONFIG_FILE } from '../config/load.js';
import { isEnvFile } from '../run/preload/paths.js';
import { causeOf } from '../system/errors.js';
import { type FileHashes, hashOf } from './file-hashes.js';
import { ignoredByGit } from './git.js';
import { ReleaseProblem } from './problem.js';

/** What `apify push` always leaves out, and the folder that holds the journal. */
const NOT_SOURCE = ['.git', 'node_modules', 'storage', 'apify_storage', 'crawlee_storage', '**/.firstcall'];
const OUR_FILES = [CONFIG_FILE, 'firstcall.recording.json'];

/** Whether a file may hold keys or other people's data, and so is never uploaded. */
export const isPrivateFile = (path: string): boolean =>
  isEnvFile(path) || OUR_FILES.includes(basename(path).toLowerCase());

export interface LocalSource {
  /** What a push uploads. */
  files: FileHashes;
  /** The private files that `apify push` by itself would have uploaded. */
  withheld: string[];
}

const linesOf = (file: string): string[] =>
  existsSync(file) ? new TextDecoder().decode(readFileSync(file)).split(/\r?\n/) : [];

const matches = (rules: Ignore, path: string): boolean =>
  ignore.isPathValid(path) && rules.ignores(path.replaceAll(sep, '/'));

/** Outside a repository, the .gitignore files in the folder and above it still count. */
function gitignoreTest(folder: string, names: string[]): (name: string) => boolean {
  const ignored = ignoredByGit(folder);
  if (ignored) return (name) => ignored.some((path) => (path.endsWith('/') ? name.startsWith(path) : name === path));

  const places = names.filter((name) => basename(name) === '.gitignore').map((name) => dirname(join(folder, name)));
  for (let above = dirname(folder); above !== dirname(above); above = dirname(above)) {
    if (existsSync(join(above, '.git'))) break;
    places.push(above);
  }
  const rulesByPlace = places.map((place) => ({ place, rules: ignore().add(linesOf(join(place, '.gitignore'))) }));
  return (name) => rulesByPlace.some(({ place, rules }) => matches(rules, relative(place, join(folder, name))));
}

/** The files that `apify push` takes: `.actor`, what .actorignore names with a `!`, and all that nothing ignores. */
function pushedByCli(folder: string): string[] {
  const names = globSync('**', { cwd: folder, ignore: NOT_SOURCE, dot: true }).sort();
  const lines = linesOf(join(folder, '.actorignore')).map((line) => line.trim());
  const forced = ignore().add(lines.filter((line) => line.startsWith('!')).map((line) => line.slice(1)));
  const excluded = ignore().add(lines.filter((line) => !line.startsWith('!')));
  const isGitignored = gitignoreTest(folder, names);
  return names.filter(
    (name) => name.startsWith('.actor/') || matches(forced, name) || !(matches(excluded, name) || isGitignored(name)),
  );
}

/** `configFile` is the config in use, which may have any name. */
export function readLocalSource(folder: string, configFile?: string): LocalSource {
  const source = { files: new Map<string, string>(), withheld: [] as string[] };
  const config = configFile && realpathSync(configFile);
  try {
    for (const name of pushedByCli(folder)) {
      const file = realpathSync(join(folder, name));
      if (isPrivateFile(name) || isPrivateFile(file) || file === config) source.withheld.push(name);
      else source.files.set(name, hashOf(readFileSync(file)));
    }
  } catch (error) {
    throw new ReleaseProblem(`${(error as NodeJS.ErrnoException).path ?? folder} cannot be read: ${causeOf(error)}.`);
  }
  return source;
}
