import { basename, join, posix, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import { valueAt } from '../json/values.js';
import { shellWord } from '../text/escape.js';
import { isFile, moduleFile, projectRoots, scriptFile, settingsIn, sourceOf, textIn } from './entry-files.js';
import { stepsOf, type Variables } from './shell-command.js';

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
