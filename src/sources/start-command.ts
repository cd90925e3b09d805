import { dirname, join, relative, resolve, sep } from 'node:path';
import type { JsonObject } from '../json/values.js';
import { existingPath, pick } from '../system/any-case.js';
import { type Image, originsOf, parseDockerfile } from './dockerfile.js';
import { isFile, isFolder, mayHoldCode, namesIn, settingsIn, textIn } from './entry-files.js';
import { followCommand, type Program } from './follow-command.js';

/** What the platform would start. Its paths are absolute. */
export interface StartCommand extends Program {
  /** The Docker context. */
  context: string;
  baseImage?: string;
  image?: Image;
}

const USUAL_SCRIPTS = ['js', 'mjs', 'cjs', 'ts'].flatMap((ending) =>
  ['index', 'main'].flatMap((name) => ['', 'src/', 'dist/'].map((folder) => `${folder}${name}.${ending}`)),
);
const USUAL_PYTHON_FILES = ['main.py', 'src/main.py', '__main__.py'];

const pathIn = (folder: string, path: unknown) =>
  typeof path === 'string' ? resolve(folder, '.actor', path.replaceAll('\\', '/')) : undefined;

/** The platform tells the build of a monorepo's Actor which of them it is. */
const buildArguments = (folder: string, context: string) => ({
  ACTOR_PATH_IN_DOCKER_CONTEXT: relative(context, folder).split(sep).join('/'),
});

function readImage(
  folder: string,
  names: string[],
  context: string,
  definition: JsonObject | undefined,
): Image | undefined {
  const named = pathIn(folder, definition?.dockerfile);
  const inSettings = pick(namesIn(join(folder, '.actor')), 'Dockerfile');
  const beside = pick(names, 'Dockerfile');
  const file = [
    named && existingPath(named),
    inSettings && join(folder, '.actor', inSettings),
    beside && join(folder, beside),
  ].find((path) => path && isFile(path));
  const text = file && textIn(file);
  return text ? parseDockerfile(text, buildArguments(folder, context)) : undefined;
}

/** The commands that `apify run` would try, and then the files that authors usually start. */
function* usualCommands(folder: string, names: string[]): Generator<string[]> {
  const has = (path: string) => names.includes(path.split('/')[0] as string) && isFile(join(folder, path));
  if (has('package.json')) {
    yield ['npm', 'start'];
    const { main } = settingsIn(join(folder, 'package.json'));
    if (typeof main === 'string') yield ['node', main];
  }
  if (has('src/__main__.py')) yield ['python', '-m', 'src'];
  for (const file of USUAL_SCRIPTS.filter(has)) yield [file.endsWith('.ts') ? 'tsx' : 'node', file];
  const inSrc = names.includes('src') ? namesIn(join(folder, 'src')).map((name) => `src/${name}`) : [];
  const packages = [...names, ...inSrc].filter((name) => !name.includes('.') && has(`${name}/__main__.py`));
  if (packages.length === 1) yield* packages.map((name) => ['python', '-m', name.replace('/', '.')]);
  for (const file of USUAL_PYTHON_FILES.filter(has)) yield ['python', file];
}

const isFound = ({ source }: Program) => source !== undefined;

/**
 * Finds what the platform would start for the Actor in `folder`, whose actor.json is `definition`. It executes nothing.
 * `override` is a shell command that takes the place of the Actor's own. A folder with no code gives undefined.
 */
export function findStartCommand(folder: string, definition?: JsonObject, override?: string): StartCommand | undefined {
  const names = namesIn(folder);
  const context = pathIn(folder, definition?.dockerContextDir) ?? folder;
  if (override === undefined && !mayHoldCode(folder, definition, names)) return undefined;
  const image = readImage(folder, names, context, definition);
  const follow = (words: string[], start = folder) =>
    followCommand(words, { folder: start, env: image?.env ?? {}, image: image && { ...image, root: start } });
  const inContext = (program?: Program) => program && { ...program, context, baseImage: image?.base, image };
  if (override !== undefined) return inContext(follow(['sh', '-c', override]));

  let named: Program | undefined;
  if (image?.command.length) {
    // A build may assemble its working folder with commands that are not followed, so others are tried after it.
    const copied = originsOf(image.copies, image.workdir).map((path) => resolve(context, path));
    for (const start of new Set([...copied, folder, context].filter(isFolder))) {
      const program = follow(image.command, start);
      if (program && isFound(program)) return inContext(program);
      named ??= program;
    }
    if (named?.language === 'other') return inContext(named);
  }

  let usual: Program | undefined;
  for (const words of usualCommands(folder, names)) {
    const program = follow(words);
    if (program && isFound(program)) {
      usual = program;
      break;
    }
    usual ??= program;
  }
  // A file that the Dockerfile names in a folder that is there is missing; otherwise the build may have made it.
  const isMissing = named?.entry !== undefined && isFolder(dirname(named.entry));
  return inContext(usual && (isMissing || !isFound(usual)) ? (named ?? usual) : usual);
}
