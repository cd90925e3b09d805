import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import type { JsonObject } from '../../json/values.js';
import { mirror, type Original } from './mirror.js';

/** The temporary folder of one run. */
export interface Workspace {
  root: string;
  /** The working folder: a copy of the Actor's own. */
  cwd: string;
  home: string;
  storage: string;
  logFile: string;
  eventsFile: string;
  countersFile: string;
  socketPath: string;
  remove(): void;
}

const roots = new Set<string>();

function removeRoot(root: string): void {
  roots.delete(root);
  rmSync(root, { recursive: true, force: true, maxRetries: 3 });
}

process.once('exit', () => roots.forEach(removeRoot));

export function createWorkspace(original: Original, input: JsonObject): Workspace {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'firstcall-')));
  roots.add(root);
  try {
    return furnish(root, original, input);
  } catch (error) {
    removeRoot(root);
    throw error;
  }
}

function furnish(root: string, original: Original, input: JsonObject): Workspace {
  const [cwd, home] = [mirror(original, join(root, 'files')), join(root, 'home')];
  const storage = join(cwd, 'storage');
  const store = join(storage, 'key_value_stores', 'default');
  for (const folder of [home, store]) mkdirSync(folder, { recursive: true });
  writeFileSync(join(store, 'INPUT.json'), JSON.stringify(input));
  const socketPath = process.platform === 'win32' ? `\\\\.\\pipe\\${basename(root)}` : join(root, 'net');
  return {
    root,
    cwd,
    home,
    storage,
    logFile: join(root, 'log'),
    eventsFile: join(root, 'events'),
    countersFile: join(root, 'counters'),
    socketPath,
    remove: () => removeRoot(root),
  };
}
