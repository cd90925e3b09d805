import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, posix, relative, resolve, sep } from 'node:path';
import { globSync } from 'tinyglobby';
import { FileError, readDocument } from '../json/document.js';
import { isObject, type JsonObject, valueAt } from '../json/values.js';
import { existingPath, pick } from '../system/any-case.js';
import { LIMITS } from '../system/limits.js';
import { shellWord } from '../text/escape.js';
import { type Image, originsOf, parseDockerfile, stepsOf, type Variables } from './dockerfile.js';

const SCRIPT_ENDINGS = ['.js', '.mjs', '.cjs', '.ts', '.mts', '.cts', '.tsx'];
const BUILD_FOLDER = /^(dist|build|out|lib)$/;

function statsOf(path: string) {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export const isFile = (path: string): boolean => statsOf(path)?.isFile() ?? false;

export const isFolder = (path: string): boolean => statsOf(path)?.isDirectory() ?? false;

export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

/** A Dockerfile or a shell script, in which bytes that are not UTF-8 do no harm. */
export function textIn(file: string): string | undefined {
  const stats = statsOf(file);
  try {
    return stats?.isFile() && stats.size <= LIMITS.looseFileBytes
      ? new TextDecoder().decode(readFileSync(file))
      : undefined;
  } catch {
    return undefined;
  }
}

/** A package.json or a tsconfig.json. One that cannot be read says nothing. */
export function settingsIn(file: string): JsonObject {
  try {
    const value = isFile(file) ? readDocument(file).value : undefined;
    return isObject(value) ? value : {};
  } catch (error) {
    if (error instanceof FileError) return {};
    throw error;
  }
}

/** The file that Node or tsx would load for a path, which may lack its ending or name a folder. */
export function scriptFile(path: string): string | undefined {
  if (isFile(path)) return path;
  const { main } = settingsIn(join(path, 'package.json'));
  const stems = [path, ...(typeof main === 'string' ? [resolve(path, main)] : []), join(path, 'index')];
  return stems.flatMap((stem) => ['', ...SCRIPT_ENDINGS].map((ending) => stem + ending)).find(isFile);
}

/** A path among a tsconfig's compiler options, which may be inherited from a file beside it. */
function compilerPath(file: string, option: string, hops = 5): string | undefined {
  const config = settingsIn(file);
  const path = valueAt(config, ['compilerOptions', option]);
  if (typeof path === 'string') return resolve(dirname(file), path);
  const parent = config.extends;
  if (hops === 0 || typeof parent !== 'string' || !parent.startsWith('.')) return undefined;
  return compilerPath(resolve(dirname(file), parent.replace(/(\.json)?$/, '.json')), option, hops - 1);
}

/** The source from which the build makes `entry`, by a tsconfig of `folder` or on the way there, or else by custom. */
export function sourceOf(entry: string, folder: string): string | undefined {
  const parts = relative(folder, entry).split(sep);
  const stem = entry.replace(/\.[mc]?js$/, '');
  const layouts = parts.flatMap((part, depth) => {
    const project = join(folder, ...parts.slice(0, depth));
    const declared = namesIn(project)
      .filter((name) => /^tsconfig.*\.json$/.test(name))
      .map((name) => ['outDir', 'rootDir'].map((option) => compilerPath(join(project, name), option)));
    const usual = BUILD_FOLDER.test(part) ? [[join(project, part)]] : [];
    return [...declared, ...usual].map(([output, root]) => ({ project, output, root }));
  });
  const built = layouts.flatMap(({ project, output, root }) =>
    output && stem.startsWith(output + sep)
      ? [root ?? [], join(project, 'src'), project].flat().map((base) => join(base, relative(output, stem)))
      : [],
  );
  // Without an outDir, the compiler writes beside the source.
  const stems = isFile(entry) ? built : [...built, stem];
  return stems
    .flatMap((path) => SCRIPT_ENDINGS.map((ending) => path + ending).reverse())
    .find((file) => file !== entry && isFile(file));
}

/** Where the packages are of the nearest Python project around a folder, which its build may install. */
export function projectRoots(folder: string): string[] {
  const names = namesIn(folder);
  if (names.includes('pyproject.toml') || names.includes('setup.py')) return [folder, join(folder, 'src')];
  return names.includes('.git') || dirname(folder) === folder ? [] : projectRoots(dirname(folder));
}

/** The file that `python -m` runs, and the one of `roots` that it is under. */
export function moduleFile(module: string, roots: readonly string[]): { file: string; root: string } | undefined {
  return roots
    .flatMap((root) => {
      const path = join(root, ...module.split('.'));
      return [join(path, '__main__.py'), `${path}.py`].map((file) => ({ file, root }));
    })
    .find(({ file }) => isFile(file));
}

/** The program that a command comes down to, behind its shells, wrappers and package scripts. */
export interface Program {
  language: 'javascript' | 'python' | 'other';
  /** The working folder. */
  folder: string;
  /** As a shell command for that folder, such as `node dist/main.js`. */
  command: string;
  /** The file that the command names. It may not be built yet. */
  entry?: string;
  /** The author's own file, which exists: the entry, or the source that it is built from. */
  source?: string;
  /** What follows `python -m`. */
  module?: string;
  /** The folders that Python imports from, besides its own. */
  importPaths?: string[];
  /** The interpreter's own options, such as `--import tsx`. */
  options: string[];
  /** The arguments after the entry. */
  args: string[];
  /** The variables that the Dockerfile and the command set. They may hold paths of the image, as PATH does. */
  env: Variables;
  /** The commands that run before it, such as a build. */
  before: string[];
}

interface Place {
  folder: string;
  env: Variables;
  /** The image's working folder, and the folder on this machine that stands for it. */
  image?: { workdir: string; root: string };
  /** How many more commands may be followed. Scripts can call each other in a circle. */
  budget?: { left: number };
}

const ASSIGNMENT = /^(\w+)=(.*)$/s;
const SCRIPT_RUNNER = /^(node(js)?|tsx|ts-node(-esm)?|bun|nodemon|babel-node)$/;
const PYTHON = /^(python[\d.]*|py)$/;
const PACKAGE_MANAGER = /^(npm|pnpm|yarn|bun)$/;
const SHELL = /^(ba|da|a|z)?sh$/;
/** These start the command that follows their own options. */
const WRAPPER = /^(exec|env|cross-env|dotenv|npx|bunx|tini|dumb-init|nice|timeout|uv|poetry|pipenv|pdm)$|xvfb/;
const NODE_OPTION_WITH_VALUE = /^(-r|--require|--import|--(experimental-)?loader|--env-file|--tsconfig|-P|--project)$/;
const PYTHON_OPTION_WITH_VALUE = /^-[WX]$/;
const FOLDER_OPTION = /^(--prefix|--cwd|--dir|-C)$/;
const WORKSPACE_OPTION = /^(--workspace|-w|--filter|-F|workspace)$/;

const commandOf = (words: string[]) => words.map(shellWord).join(' ');

function localPath(path: string, { folder, image }: Place): string {
  return image && path.startsWith('/')
    ? resolve(image.root, posix.relative(image.workdir, path))
    : resolve(folder, path);
}

function program(language: Program['language'], words: string[], { folder, env }: Place): Program {
  return { language, folder, command: commandOf(words), options: [], args: [], env, before: [] };
}

/** How many of the words are options, with their values. */
function optionCount(words: string[], takesValue: RegExp, ends?: string): number {
  let count = 0;
  while (words[count]?.startsWith('-') && words[count] !== ends)
    count += takesValue.test(words[count] as string) ? 2 : 1;
  return count;
}

function javascript([runner = '', ...given]: string[], place: Place): Program {
  const words = given.filter((word, index) => index > 0 || !['run', 'watch'].includes(word));
  const options = words.splice(0, optionCount(words, NODE_OPTION_WITH_VALUE));
  const [path, ...args] = words;
  if (path === undefined || options.some((option) => /^(-e|--eval|-p)$/.test(option)))
    return program('other', [runner, ...given], place);
  const named = localPath(path, place);
  const file = scriptFile(named);
  const entry = file ?? named;
  const shown = path.startsWith('/') ? posix.relative(place.folder, named) : path;
  const source = sourceOf(entry, place.folder) ?? file;
  return {
    ...program('javascript', [basename(runner), ...options, shown, ...args], place),
    entry,
    source,
    options,
    args,
  };
}

function python([, ...given]: string[], place: Place): Program {
  const words = [...given];
  const options = words.splice(0, optionCount(words, PYTHON_OPTION_WITH_VALUE, '-m'));
  const isModule = words[0] === '-m';
  const [name, ...args] = words.slice(isModule ? 1 : 0);
  if (name === undefined || options.includes('-c')) return program('other', ['python3', ...given], place);
  const declared = (place.env.PYTHONPATH ?? '').split(':').flatMap((path) => (path ? [localPath(path, place)] : []));
  const roots = [place.folder, ...declared, join(place.folder, 'src'), ...projectRoots(place.folder)];
  const found = isModule ? moduleFile(name, roots) : undefined;
  const entry = isModule ? found?.file : localPath(name, place);
  const shown = entry && name.startsWith('/') ? [posix.relative(place.folder, entry), ...args] : words;
  return {
    ...program('python', ['python3', ...options, ...shown], place),
    entry,
    source: entry && isFile(entry) ? entry : undefined,
    module: isModule ? name : undefined,
    importPaths: [...new Set([...declared, ...(found ? [found.root] : [])])],
    options,
    args,
  };
}

function workspaceFolder(name: string, { folder }: Place): string {
  if (isFile(join(folder, name, 'package.json'))) return join(folder, name);
  const manifests = globSync('**/package.json', { cwd: folder, deep: 4, ignore: '**/node_modules/**' }).sort();
  const manifest = manifests.find((file) => settingsIn(join(folder, file)).name === name.replace(/\.\.\.$/, ''));
  return manifest ? resolve(folder, manifest, '..') : folder;
}

function packageScript([manager = '', ...given]: string[], place: Place): Program | undefined {
  let { folder } = place;
  const end = given.includes('--') ? given.indexOf('--') : given.length;
  const words = given.slice(0, end).flatMap((word) => (/^--\w+=/.test(word) ? word.split(/=(.*)/s, 2) : word));
  const plain: string[] = [];
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    if (FOLDER_OPTION.test(word)) folder = localPath(words.shift() ?? '.', place);
    else if (WORKSPACE_OPTION.test(word)) folder = workspaceFolder(words.shift() ?? '.', place);
    else if (word === '--loglevel') words.shift();
    else if (!word.startsWith('-')) plain.push(word);
  }
  const [name = '', ...args] = /^run(-script)?$/.test(plain[0] ?? '') ? plain.slice(1) : plain;
  const inner = { ...place, folder };
  const rest = [...args, ...given.slice(end + 1)];
  const script = valueAt(settingsIn(join(folder, 'package.json')), ['scripts', name]);
  if (typeof script === 'string') return followLine(`${script} ${commandOf(rest)}`, inner);
  if (name === 'start') return isFile(join(folder, 'server.js')) ? javascript(['node', 'server.js'], inner) : undefined;
  if (manager === 'bun') return javascript([manager, ...given], place);
  return /^(exec|dlx|node|tsx|ts-node)$/.test(name) ? followCommand(['exec', name, ...rest], inner) : undefined;
}

/** The last of a line's commands that starts JavaScript or Python, or else the last of them. */
function followLine(line: string, start: Place): Program | undefined {
  let place = start;
  const programs: Program[] = [];
  for (const words of stepsOf(line, place.env)) {
    const [first, ...rest] = words;
    if (first === 'cd') place = { ...place, folder: localPath(rest[0] ?? '.', place) };
    else if (first === 'export') place = withVariables(rest, place);
    else programs.push(...[followCommand(words, place) ?? []].flat());
  }
  const chosen = programs.findLast(({ language }) => language !== 'other') ?? programs.at(-1);
  const earlier = chosen ? programs.slice(0, programs.indexOf(chosen)) : [];
  return chosen && { ...chosen, before: [...earlier.map(({ command }) => command), ...chosen.before] };
}

function withVariables(words: string[], place: Place): Place {
  const pairs = words.flatMap((word) => {
    const match = ASSIGNMENT.exec(word);
    return match ? [match.slice(1)] : [];
  });
  return { ...place, env: { ...place.env, ...Object.fromEntries(pairs) } };
}

/** A script that ends by starting JavaScript or Python only prepares for it. Any other is the Actor itself. */
function shellScript([path = '', ...args]: string[], place: Place): Program | undefined {
  const lines = textIn(localPath(path, place))?.split(/(?<!\\\r?)\n/);
  // A script of the base image passes on to its arguments.
  if (!lines) return args.length > 0 ? followCommand(['exec', ...args], place) : undefined;
  const code = lines.map((line) => line.replace(/\\\r?\n/g, ' ').trim()).filter((line) => /^[^#]/.test(line));
  const last = code.pop()?.replace(/"?\$(@|\{@\})"?/, () => commandOf(args));
  const started = followLine([...code.filter((line) => /^(cd|export) [^#]*$/.test(line)), last].join('; '), place);
  return started?.source ? started : undefined;
}

/** Follows a command, given as its words, without running it. One that starts nothing gives undefined. */
export function followCommand(words: string[], start: Place): Program | undefined {
  const budget = start.budget ?? { left: 50 };
  const place = { ...start, budget };
  const [first, ...rest] = words;
  if (first === undefined || budget.left-- <= 0) return undefined;
  const name = basename(first);
  if (ASSIGNMENT.test(first)) return followCommand(rest, withVariables([first], place));
  if (PACKAGE_MANAGER.test(name)) return packageScript([name, ...rest], place);
  if (SCRIPT_RUNNER.test(name)) return javascript(words, place);
  if (PYTHON.test(name)) return python(words, place);
  if (name.endsWith('.py')) return python(['python', ...words], place);
  if (WRAPPER.test(name)) {
    const at = rest.findIndex((word) => ASSIGNMENT.test(word) || isKnown(basename(word)));
    if (at >= 0 || rest.length === 0) return followCommand(rest.slice(Math.max(at, 0)), place);
  }
  const isShell = SHELL.test(name);
  const line = isShell ? rest.findIndex((word) => /^-\w*c$/.test(word)) : -1;
  if (line >= 0) return followLine(rest[line + 1] ?? '', place);
  const script = isShell ? rest.slice(optionCount(rest, /^-o$/)) : words;
  return (isShell || name.endsWith('.sh') ? shellScript(script, place) : undefined) ?? program('other', words, place);
}

const isKnown = (name: string) =>
  [PACKAGE_MANAGER, SCRIPT_RUNNER, PYTHON, SHELL, /\.(py|sh)$/].some((pattern) => pattern.test(name));

/** What the platform would start. Its paths are absolute. */
export interface StartCommand extends Program {
  /** The Docker context. */
  context: string;
  baseImage?: string;
}

const USUAL_SCRIPTS = ['js', 'mjs', 'cjs', 'ts'].flatMap((ending) =>
  ['index', 'main'].flatMap((name) => ['', 'src/', 'dist/'].map((folder) => `${folder}${name}.${ending}`)),
);
const USUAL_PYTHON_FILES = ['main.py', 'src/main.py', '__main__.py'];

const pathIn = (folder: string, path: unknown) =>
  typeof path === 'string' ? resolve(folder, '.actor', path.replaceAll('\\', '/')) : undefined;

function readImage(folder: string, names: string[], definition: JsonObject | undefined): Image | undefined {
  const named = pathIn(folder, definition?.dockerfile);
  const inSettings = pick(namesIn(join(folder, '.actor')), 'Dockerfile');
  const beside = pick(names, 'Dockerfile');
  const file = [
    named && existingPath(named),
    inSettings && join(folder, '.actor', inSettings),
    beside && join(folder, beside),
  ].find((path) => path && isFile(path));
  const text = file && textIn(file);
  return text ? parseDockerfile(text) : undefined;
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
  const image = readImage(folder, names, definition);
  const follow = (words: string[], start = folder) =>
    followCommand(words, { folder: start, env: image?.env ?? {}, image: image && { ...image, root: start } });
  const inContext = (program?: Program) => program && { ...program, context, baseImage: image?.base };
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
