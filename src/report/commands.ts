import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join, sep } from 'node:path';
import { hostCalls } from '../../probes/host-calls.js';
import { builtInProbes } from '../../probes/index.js';
import { isFrom } from '../core/calls.js';
import type { Call, TargetReport } from '../core/report.js';
import { REDACTED } from '../secrets/redact.js';
import { packageFile } from '../system/package.js';
import { displayPath } from '../system/paths.js';
import { safeJson, shellWord } from '../text/escape.js';
import type { FormatOptions } from './format.js';

/** How firstcall was started. A command in a report starts it the same way. */
export interface Invocation {
  /** The words that start firstcall in `folder`. */
  program: string[];
  folder: string;
  /** The command that made the report. */
  command?: string;
  /** Flags that every later command needs too, such as `--config`. */
  flags?: string[];
}

const leadsTo = (link: string, script: string) => existsSync(link) && realpathSync(link) === script;

function programFor(script: string): string[] {
  // npm puts the folders under node_modules on the PATH only while its own command runs.
  const folders = (process.env.PATH ?? '').split(delimiter).filter((folder) => !folder.includes('node_modules'));
  if (folders.some((folder) => leadsTo(join(folder, 'firstcall'), script))) return ['firstcall'];
  if (leadsTo('node_modules/.bin/firstcall', script)) return ['npx', 'firstcall'];
  const path = displayPath(script);
  return ['node', path.startsWith('../../') ? script : path];
}

export function currentInvocation(script = packageFile('dist', 'cli.js')): Invocation {
  const [folder, home] = [process.cwd(), homedir()];
  return {
    program: programFor(existsSync(script) ? realpathSync(script) : script),
    folder: folder.startsWith(home + sep) ? `~${folder.slice(home.length)}` : folder,
  };
}

export function commandLine({ invocation }: FormatOptions, words: readonly string[]): string {
  return [...(invocation?.program ?? ['firstcall']), ...words].map(shellWord).join(' ');
}

/** The word that names one target on a command line. */
export function targetWord({ name, path }: Pick<TargetReport, 'name' | 'path'>): string {
  return path?.replace(/^-/, './-') ?? `apify:${name}`;
}

/** Whether `firstcall call --id` plans the same call by itself. Others need a host, a run or a user's own probe. */
function isPlannedAgain(call: Call, { depth }: TargetReport): boolean {
  const probe = builtInProbes.find((candidate) => isFrom(call, candidate));
  if (!probe || probe === hostCalls) return false;
  return depth === 'dry-run' || (probe.depths?.includes('schema') ?? true);
}

/** Whether a call is more than the arguments that a report shows of it. */
const needsItsId = ({ arguments: args, upstream, withoutDefault }: Call) =>
  !args || upstream !== undefined || withoutDefault !== undefined || JSON.stringify(args).includes(REDACTED);

/** The command that traces an Actor's call offline, or sends a tool's call to its server again. */
export function replayCommand(target: TargetReport, call: Call, options: FormatOptions): string | undefined {
  const { id, route, arguments: args } = call;
  if (target.kind !== 'actor') {
    const { tool, replay } = target;
    return (
      tool &&
      replay &&
      commandLine(options, [
        'call',
        tool.name,
        ...(args ? ['--args', safeJson(args)] : ['--without-arguments']),
        ...replay,
      ])
    );
  }
  const which =
    isPlannedAgain(call, target) || needsItsId(call)
      ? ['--id', id]
      : ['--args', safeJson(args), ...(route === 'tool' ? [] : ['--route', route])];
  return commandLine(options, ['call', targetWord(target), ...which, ...(options.invocation?.flags ?? [])]);
}
