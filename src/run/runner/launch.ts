import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { SourceFile } from '../../core/run.js';
import { readDocument } from '../../json/document.js';
import { isObject, type JsonObject, valueAt } from '../../json/values.js';
import { findStartCommand, type StartCommand } from '../../sources/start-command.js';
import { Undetermined } from '../../system/errors.js';
import { pythonLaunch, pythonSources } from '../python/index.js';
import { ancestorsOf } from './project.js';
import { javascriptSources } from './sources.js';

/** How an Actor is started. */
export interface Launch {
  start: StartCommand;
  /** A shell command. Without one, `start.source` is compiled for each run. */
  command?: string;
  /** They go ahead of PATH. */
  programFolders: string[];
  /** The program or package in it whose connections no hook sees. */
  unwatchable?: string;
  sources: SourceFile[];
}

const HOOKED_PROGRAM = /^(\w+=\S* )*(\S*\/)?(node|npm|npx|yarn|pnpm|tsx|ts-node(-esm)?|tsc|cross-env|cd)( |$)/;
const NATIVE_CLIENT = /playwright|puppeteer|selenium|camoufox|impit|libcurl|cycletls|tls-client/;

/** The first program in a shell command that is not Node. */
export const foreignProgramIn = (command: string): string | undefined =>
  command
    .split(/(?<!>)&|[;|`\n]|\$\(/)
    .map((step) => step.trim())
    .find((step) => step !== '' && !HOOKED_PROGRAM.test(step))
    ?.split(' ')[0];

/** Throws a FileError for a package.json that is broken. */
function nativeClientIn(folder: string): string | undefined {
  const file = join(folder, 'package.json');
  const dependencies = existsSync(file) ? valueAt(readDocument(file).value, ['dependencies']) : undefined;
  return Object.keys(isObject(dependencies) ? dependencies : {}).find((name) => NATIVE_CLIENT.test(name));
}

/** Whether the platform would run what a build makes of the source. A build that is on disk may be stale. */
const isCompiled = ({ language, source, entry }: StartCommand) =>
  language === 'javascript' &&
  source !== undefined &&
  !source.includes('node_modules') &&
  (source !== entry || /\.[mc]?tsx?$/.test(source));

function commandOf(start: StartCommand, override: string | undefined): string | undefined {
  // A build that is not there can only be compiled. Otherwise the user's own command is taken as it is.
  const isUnbuilt = start.before.length === 0 && start.entry !== undefined && !existsSync(start.entry);
  if (isCompiled(start) && (override === undefined || isUnbuilt)) return undefined;
  const preparations = start.before.filter((step) => step.startsWith('node '));
  return override ?? [...preparations, start.command.replace(/^nodemon /, 'node ')].join(' && ');
}

/** The hook starts one Python file, so a user's command that does more than that is taken as it is. */
function pythonCommand(start: StartCommand, override: string | undefined): string {
  const isPlain =
    start.source !== undefined &&
    start.before.length === 0 &&
    !/\b(uv|poetry|pipenv|pdm) |\/python/.test(override ?? '');
  return override === undefined || isPlain ? pythonLaunch(start).command : override;
}

/** Finds what the platform would start, or follows `override`. Throws Undetermined or a FileError. */
export function findLaunch(folder: string, definition?: JsonObject, override?: string): Launch {
  const nativeClient = nativeClientIn(folder);
  const found = findStartCommand(folder, definition, override);
  if (!found) throw new Undetermined({ code: 'no-command' });
  const isPython = found.language === 'python';
  const command = isPython ? pythonCommand(found, override) : commandOf(found, override);
  // The user's command changes folder by itself.
  const start = override !== undefined && command === override ? { ...found, folder } : found;
  const isHooked = command === undefined || (isPython && command !== override);
  const foreign = isHooked ? undefined : foreignProgramIn(command);
  const environment = process.env.VIRTUAL_ENV ?? join(folder, '.venv');
  return {
    start,
    command,
    programFolders: [
      ...ancestorsOf(folder).map((ancestor) => join(ancestor, 'node_modules', '.bin')),
      join(environment, process.platform === 'win32' ? 'Scripts' : 'bin'),
      // A version manager's shim would look for its Node under HOME, which is temporary.
      ...(foreign || isPython ? [] : [dirname(process.execPath)]),
    ].filter(existsSync),
    unwatchable: foreign ?? (isPython ? undefined : nativeClient),
    sources: isPython ? pythonSources(start) : start.source ? javascriptSources(start.source) : [],
  };
}
