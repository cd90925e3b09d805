import { existsSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join, relative, resolve } from 'node:path';
import type { Report, TargetReport } from '../core/report.js';
import type { Config } from '../core/settings.js';
import type { Target } from '../core/target.js';
import { isObject, mapValues } from '../json/values.js';
import { kindOf, STDIN } from '../sources/discover.js';
import { asTargets, type Targets } from '../sources/given.js';
import { findTargets, isPublishedName, readFound, searchLocally } from '../sources/load.js';
import { UserError } from '../system/errors.js';
import { displayPath } from '../system/paths.js';
import { copyCommit, repositoryOf } from './git.js';
import { holdsReport, isReport, targetsInReport } from './saved.js';

const GIT_PREFIX = 'git:';

/** A path or a name as on the command line, a report, or whatever `check` takes. */
export type VersionSource = string | Report | Targets;

/** All that one version holds. */
export interface Side {
  targets: Target[];
  /** What a saved report said of each of them. */
  saved?: Map<Target, TargetReport>;
  /** It names one published Actor, and so says nothing of any other. */
  isOneName?: boolean;
  /** The folders that it could not look in, as in a report. */
  unread?: string[];
  /** Puts the paths that the user knows in place of those in a commit's temporary copy. */
  withOwnPaths?<Value>(value: Value): Value;
  close?(): void;
}

const isCommit = (source: VersionSource): source is string =>
  typeof source === 'string' && source.startsWith(GIT_PREFIX);

function fromReport(report: Report): Side {
  const saved = targetsInReport(report);
  return { targets: [...saved.keys()], saved };
}

async function fromPath(path: string, config: Config): Promise<Side> {
  if (holdsReport(path)) return fromReport((await import('../config/saved-report.js')).loadReport(path));
  const targets = [...(await findTargets([path], { owner: config.owner }, config))];
  return { targets, isOneName: isPublishedName(path) && !path.includes('*') };
}

function nearestFolder(path: string): string {
  return kindOf(path) === 'folder' ? path : nearestFolder(dirname(path));
}

/** Makes a function that moves the paths in any value's texts from each first folder to its second. */
function pathReplacer(moves: [from: string, to: string][]) {
  const prefixes = moves.map((folders) => folders.map((folder) => `${displayPath(folder)}/`.replace(/^\.\/$/, '')));
  function replace(value: unknown): unknown {
    if (typeof value === 'string')
      return prefixes.reduce((text, [from = '', to = '']) => text.split(from).join(to), value);
    return Array.isArray(value) ? value.map(replace) : isObject(value) ? mapValues(value, replace) : value;
  }
  return replace as <Value>(value: Value) => Value;
}

async function fromCommit(ref: string, path: string, config: Config): Promise<Side> {
  const start = nearestFolder(resolve(path));
  const root = repositoryOf(realpathSync(start));
  const temporary = realpathSync(mkdtempSync(join(tmpdir(), 'firstcall-')));
  const close = () => {
    process.off('exit', close);
    rmSync(temporary, { recursive: true, force: true });
  };
  process.once('exit', close);
  try {
    // An Actor with no name of its own is named after its folder.
    const copy = join(temporary, basename(root) || 'repository');
    const unread = copyCommit(root, ref, copy).map((submodule) => displayPath(join(root, submodule)));
    const copiedStart = join(copy, relative(root, realpathSync(start)));
    const wanted = join(copiedStart, relative(start, resolve(path)));
    const withOwnPaths = pathReplacer([
      [copiedStart, start],
      [copy, root],
    ]);
    if (existsSync(wanted) && holdsReport(wanted)) return { ...(await fromPath(wanted, config)), close };
    const { found, misses } = await searchLocally([wanted]);
    // What is not in the commit yet is new, which breaks nothing.
    const targets = (misses.length > 0 ? [] : found).map((entry) => readFound(entry, config.owner));
    const shown = targets.map((target) => ({ ...target, ...withOwnPaths({ name: target.name, path: target.path }) }));
    return { targets: shown, unread, withOwnPaths, close };
  } catch (error) {
    close();
    throw error;
  }
}

/** Reads one version. A commit is read at the other version's path, if that is one, or else at the working directory. */
export async function readSide(source: VersionSource, other: VersionSource, config: Config): Promise<Side> {
  if (source === STDIN && other === STDIN) throw new UserError('Only one version can come from stdin.');
  if (isCommit(source)) {
    const isPath = typeof other === 'string' && other !== STDIN && !isCommit(other) && !isPublishedName(other);
    return fromCommit(source.slice(GIT_PREFIX.length), isPath && !holdsReport(other) ? other : '.', config);
  }
  if (typeof source === 'string') return fromPath(source, config);
  if (isReport(source)) return fromReport(source);
  return { targets: await Array.fromAsync(asTargets(source, config)) };
}
