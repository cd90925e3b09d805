import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { globSync } from 'tinyglobby';
import { readDocument } from '../../json/document.js';
import { isObject, type JsonObject, valueAt } from '../../json/values.js';
import { Undetermined } from '../../system/errors.js';
import { shellWord } from '../../text/escape.js';
import { ancestorsOf } from './mirror.js';

/** How an Actor is started. */
export interface Launch {
  /** A shell command. */
  command: string;
  /** They go ahead of PATH. */
  programFolders: string[];
  /** What in it makes connections that Node's sockets do not carry. */
  unwatchable?: string;
  /** Whether its code may end the process while an error is on its way out. */
  exitsInFinally: boolean;
  /** Whether its code catches any error at all. */
  catches: boolean;
}

const NODE_ENTRIES = ['index', 'main'].flatMap((name) =>
  ['.', 'src', 'dist'].flatMap((folder) => ['js', 'mjs', 'cjs'].map((ending) => join(folder, `${name}.${ending}`))),
);
const NODE_PROGRAM = /^(\w+=\S* )*(\S*\/)?(node|npm|npx|yarn|pnpm|tsx|ts-node(-esm)?|tsc|cross-env)( |$)/;
const NATIVE_CLIENT = /playwright|puppeteer|selenium|camoufox|impit|libcurl|cycletls|tls-client/;
const EXIT_IN_FINALLY = /\bfinally\b[\s\S]{0,400}?\bexit\(/;
const COMMAND_NOT_FOUND = 127;
const CATCH = /\b(catch|allSettled|any)\s*[({]|\.then\(/;

/** A script's command, followed through those that only call another, which saves starting npm. */
function scriptOf(manifest: unknown, name: string, hops = 5): string | undefined {
  const script = valueAt(manifest, ['scripts', name]);
  if (typeof script !== 'string' || script.trim() === '') return undefined;
  const next = /^(?:npm run|pnpm(?: run)?|yarn(?: run)?) ([\w:-]+)$/.exec(script.trim())?.[1];
  return (next && hops > 0 && scriptOf(manifest, next, hops - 1)) || script;
}

function nodeCommand(folder: string, manifest: JsonObject | undefined): string | undefined {
  const entry =
    typeof manifest?.main === 'string' ? manifest.main : NODE_ENTRIES.find((file) => existsSync(join(folder, file)));
  return scriptOf(manifest, 'start') ?? (entry && `node ${shellWord(entry)}`);
}

function pythonCommand(folder: string): string | undefined {
  const packagesIn = (parent: string) =>
    existsSync(join(folder, parent))
      ? readdirSync(join(folder, parent)).filter((name) => existsSync(join(folder, parent, name, '__main__.py')))
      : [];
  const packages = [...packagesIn('.'), ...packagesIn('src').map((name) => `src.${name}`)];
  const chosen = packages.includes('src') ? 'src' : packages.length === 1 ? packages[0] : undefined;
  return chosen && `${process.platform === 'win32' ? 'python' : 'python3'} -m ${shellWord(chosen)}`;
}

const sourcesIn = (folder: string) =>
  globSync(['*.{js,mjs,cjs,ts,mts}', '{src,dist,lib}/**/*.{js,mjs,cjs,ts,mts}'], {
    cwd: folder,
    absolute: true,
    ignore: ['**/node_modules/**'],
  }).map((file) => readFileSync(file, 'utf8'));

/** Finds the command in the order of `apify run`: Node, then Python. Throws Undetermined if there is none. */
export function findLaunch(folder: string, override?: string): Launch {
  const manifestFile = join(folder, 'package.json');
  const content = existsSync(manifestFile) ? readDocument(manifestFile).value : undefined;
  const manifest = isObject(content) ? content : undefined;
  const command = override ?? nodeCommand(folder, manifest) ?? pythonCommand(folder);
  if (command === undefined)
    throw new Undetermined(
      'it has no start script, main file or Python package to run; name its command with --command',
    );

  const steps = command
    .split(/(?<!>)&|[;|`\n]|\$\(/)
    .map((step) => step.trim())
    .filter(Boolean);
  const foreign = steps.find((step) => !NODE_PROGRAM.test(step))?.split(' ')[0];
  const dependencies = isObject(manifest?.dependencies) ? Object.keys(manifest.dependencies) : [];
  const sources = foreign ? [] : sourcesIn(folder);
  const environment = process.env.VIRTUAL_ENV ?? join(folder, '.venv');
  return {
    command,
    programFolders: [
      ...ancestorsOf(folder).map((ancestor) => join(ancestor, 'node_modules', '.bin')),
      join(environment, process.platform === 'win32' ? 'Scripts' : 'bin'),
      // A version manager's shim would look for its Node under HOME, which is temporary.
      ...(foreign ? [] : [dirname(process.execPath)]),
    ].filter(existsSync),
    unwatchable: foreign ?? dependencies.find((name) => NATIVE_CLIENT.test(name)),
    exitsInFinally: sources.some((source) => EXIT_IN_FINALLY.test(source)),
    catches: sources.some((source) => CATCH.test(source)),
  };
}

/** What a failed run's log shows to be missing from the Actor's folder. */
export function missingPart(log: string, exitCode?: number): string | undefined {
  const node = /Cannot find (?:module|package) '([^']+)'/.exec(log)?.[1];
  if (node && /^[./\\]|^\w:/.test(node))
    return `${node} does not exist; build the Actor first, as with \`npm run build\``;
  if (node) return `its dependency "${node}" is not installed; run \`npm install\` in its folder`;
  const python = /No module named '?([\w.]+)/.exec(log)?.[1];
  if (python) return `its dependency "${python}" is not installed; install its requirements into .venv`;
  // A library may look for a program, and do without it.
  if (exitCode !== COMMAND_NOT_FOUND) return undefined;
  const program = /^\S*sh: (?:line )?(?:\d+: )?(\S+): (?:command )?not found/m.exec(log)?.[1];
  return program && `"${program}" is not installed; install the Actor's dependencies, or name a command with --command`;
}
