import fs from 'node:fs';
import { devNull } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isEnvFile, isWithin } from './paths.js';
import type { HookSettings, Note } from './protocol.js';

/** What a function does to the path in each of its first arguments. `entry` changes a link and not its target. */
type Use = 'read' | 'write' | 'entry' | 'open' | 'folder' | undefined;

const USES: Record<string, Use[]> = {
  readFile: ['read'],
  open: ['open'],
  writeFile: ['write'],
  appendFile: ['write'],
  truncate: ['write'],
  chmod: ['write'],
  chown: ['write'],
  utimes: ['write'],
  mkdir: ['folder'],
  mkdtemp: ['entry'],
  unlink: ['entry'],
  rm: ['entry'],
  rmdir: ['entry'],
  rename: ['entry', 'entry'],
  copyFile: ['read', 'write'],
  cp: ['read', 'write'],
  link: ['write', 'entry'],
  symlink: [undefined, 'entry'],
};

/** Where a path leads, through any links, whether or not its last parts exist. */
function realPath(path: string): string {
  if (fs.existsSync(path)) return fs.realpathSync.native(path);
  return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
}

function textOf(given: unknown): string | undefined {
  if (given instanceof URL) return fileURLToPath(given);
  return typeof given === 'string' || Buffer.isBuffer(given) ? String(given) : undefined;
}

const { O_WRONLY, O_RDWR, O_CREAT } = fs.constants;
const opensToWrite = (flags: unknown) =>
  typeof flags === 'number' ? flags & (O_WRONLY | O_RDWR | O_CREAT) : typeof flags === 'string' && /[wa+]/.test(flags);

/** Keeps Node's file functions from changing the author's real files, and from reading real env files. */
export function guardFiles(
  { workspace, readOnly, eventsFile }: HookSettings,
  note: Note,
  onInputRead?: () => void,
): void {
  // Nothing can be made under a file, so each function fails on this path in its own way.
  const nowhere = join(eventsFile, 'read-only');

  function allowed(given: unknown, use: Use): unknown {
    const path = textOf(given);
    if (use === undefined || path === undefined) return given;
    if (use === 'read' && path.endsWith('INPUT.json')) onInputRead?.();
    if (use === 'read') return isEnvFile(path) && !isWithin(realPath(path), workspace) ? devNull : given;
    if (use === 'folder' && fs.existsSync(path)) return given;
    const real = resolve(use === 'entry' ? join(realPath(dirname(path)), basename(path)) : realPath(path));
    if (isWithin(real, workspace) || !readOnly.some((folder) => isWithin(real, folder))) return given;
    note({ kind: 'write-refused', path: real });
    return nowhere;
  }

  function guard(owner: object, name: string, uses: Use[]): void {
    const original = Reflect.get(owner, name);
    if (typeof original !== 'function') return;
    const useOf = (at: number, args: unknown[]) =>
      uses[at] === 'open' ? (opensToWrite(args[1]) ? 'write' : 'read') : uses[at];
    const guarded = new Proxy(original, {
      apply: (target, self, args: unknown[]) =>
        target.apply(
          self,
          args.map((arg, at) => allowed(arg, useOf(at, args))),
        ),
    });
    Reflect.set(owner, name, guarded);
  }

  for (const [name, uses] of Object.entries(USES)) {
    guard(fs, name, uses);
    guard(fs, `${name}Sync`, uses);
    guard(fs.promises, name, uses);
  }
  guard(process, 'loadEnvFile', ['read']);
}
