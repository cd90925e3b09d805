import { spawn } from 'node:child_process';
import { rmSync } from 'node:fs';
import type { Socket } from 'node:net';
import { bundledFile } from '../../system/bundled-file.js';
import { OWN_GROUP } from '../../system/process-tree.js';
import type { Leftovers } from './janitor-main.js';

const [pids, folders] = [new Set<number>(), new Set<string>()];
let janitor: Socket | undefined;

const removeFolder = (folder: string) => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });

function startJanitor(): Socket {
  const child = spawn(process.execPath, [bundledFile('janitor.cjs')], {
    ...OWN_GROUP,
    env: { PATH: process.env.PATH, SYSTEMROOT: process.env.SYSTEMROOT },
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  child.on('error', () => {}).unref();
  process.once('exit', () => folders.forEach(removeFolder));
  return (child.stdin as Socket).on('error', () => {}).unref();
}

function report(): void {
  const leftovers: Leftovers = { pids: [...pids], folders: [...folders] };
  janitor ??= startJanitor();
  janitor.write(`${JSON.stringify(leftovers)}\n`);
}

function watch<Item>(items: Set<Item>, item: Item): () => void {
  items.add(item);
  report();
  return () => {
    items.delete(item);
    report();
  };
}

/** Sees to it that a process tree ends even if firstcall is killed. Gives the function to call once it has ended. */
export const watchProcess = (pid: number): (() => void) => watch(pids, pid);

/** Sees to it that a folder goes even if firstcall is killed. Gives the function that removes it. */
export function watchFolder(folder: string): () => void {
  const forget = watch(folders, folder);
  return () => {
    removeFolder(folder);
    forget();
  };
}
