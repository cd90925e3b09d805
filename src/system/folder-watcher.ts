import { type FSWatcher, watch } from 'node:fs';
import { basename, join, sep } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { causeOf, UserError } from './errors.js';
import { displayPath } from './paths.js';

/** An editor saves in several steps, such as emptying a file and then filling it. */
const SETTLING_MS = 15;
/** Such a folder holds nothing to read. Its parent tells when that changes. */
const OUT_OF_REACH = ['ENOENT', 'ENOTDIR', 'EACCES'];

/** Watches folders one by one. Node's recursive watch would walk all of node_modules. */
export class FolderWatcher {
  private readonly watchers = new Map<string, FSWatcher>();
  private changed = new Set<string>();
  private wake = () => {};

  /** Says whether any folder is new, since a change in it may have come before its watcher. */
  add(folders: Iterable<string>): boolean {
    const before = this.watchers.size;
    for (const folder of folders) {
      if (this.watchers.has(folder)) continue;
      try {
        const watcher = watch(folder, (event, name) => this.notice(folder, event, name ?? ''));
        this.watchers.set(
          folder,
          watcher.on('error', () => this.notice(folder, 'rename', basename(folder))),
        );
      } catch (error) {
        const { code = '' } = error as NodeJS.ErrnoException;
        const cause = code === 'ENOSPC' ? "the system's limit on watched folders is reached" : causeOf(error);
        if (!OUT_OF_REACH.includes(code)) throw new UserError(`Cannot watch ${displayPath(folder)}: ${cause}.`);
      }
    }
    return this.watchers.size > before;
  }

  /** The paths that have changed since the last call, once there are any. None if the signal fires first. */
  async changes(signal: AbortSignal): Promise<string[]> {
    if (this.changed.size === 0 && !signal.aborted) {
      await new Promise<void>((resolve) => {
        this.wake = resolve;
        signal.addEventListener('abort', this.wake);
      });
      signal.removeEventListener('abort', this.wake);
    }
    await sleep(SETTLING_MS);
    const { changed } = this;
    this.changed = new Set();
    return signal.aborted ? [] : [...changed];
  }

  close(): void {
    for (const watcher of this.watchers.values()) watcher.close();
  }

  private notice(folder: string, event: string, name: string): void {
    // A folder that is itself moved or removed reports its own name.
    const paths = [join(folder, name), ...(name === basename(folder) ? [folder] : [])];
    for (const path of paths) {
      if (event === 'rename' && this.watchers.has(path)) this.forget(path);
      this.changed.add(path);
    }
    this.wake();
  }

  /** A watcher follows its folder, and would miss a new one of the same name. */
  private forget(root: string): void {
    for (const [folder, watcher] of this.watchers) {
      if (folder !== root && !folder.startsWith(root + sep)) continue;
      watcher.close();
      this.watchers.delete(folder);
    }
  }
}
