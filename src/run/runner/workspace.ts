import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, parse, relative } from 'node:path';
import { stringifyExact } from '../../json/exact.js';
import type { JsonObject } from '../../json/values.js';
import { isWithin } from '../preload/paths.js';
import { watchFolder } from './janitor.js';
import type { LinkedPaths } from './linked-paths.js';
import { mirror, pathInCopy } from './mirror.js';
import type { Project } from './project.js';

/** The temporary folder of one run. */
export interface Workspace extends LinkedPaths {
  root: string;
  /** The folder that the copy of the project is under. */
  files: string;
  /** The working folder, in the copy. */
  cwd: string;
  home: string;
  storage: string;
  logFile: string;
  eventsFile: string;
  countersFile: string;
  mountsFile: string;
  /** It exists if the kernel did not make the real files read-only. */
  unprotectedFile: string;
  socketPath: string;
  copyOf(path: string): string;
  /** The real path of a file in the copy. Any other path is given back as it is. */
  originalOf(path: string): string;
  remove(): void;
}

export function createWorkspace(project: Project, workingFolder: string, input: JsonObject): Workspace {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'firstcall-')));
  const remove = watchFolder(root);
  try {
    const [files, home] = [join(root, 'files'), join(root, 'home')];
    const copied = mirror(project, files);
    const cwd = pathInCopy(files, workingFolder);
    // A working folder that is only linked must not be written to.
    const storage = join(isWithin(realpathSync(cwd), root) ? cwd : root, 'storage');
    const store = join(storage, 'key_value_stores', 'default');
    for (const folder of [home, store]) mkdirSync(folder, { recursive: true });
    writeFileSync(join(store, 'INPUT.json'), stringifyExact(input));
    return {
      ...copied,
      root,
      files,
      cwd,
      home,
      storage,
      logFile: join(root, 'log'),
      eventsFile: join(root, 'events'),
      countersFile: join(root, 'counters'),
      mountsFile: join(root, 'mounts'),
      unprotectedFile: join(root, 'unprotected'),
      socketPath: process.platform === 'win32' ? `\\\\.\\pipe\\${basename(root)}` : join(root, 'net'),
      copyOf: (path) => pathInCopy(files, path),
      originalOf: (path) => (isWithin(path, files) ? join(parse(workingFolder).root, relative(files, path)) : path),
      remove,
    };
  } catch (error) {
    remove();
    throw error;
  }
}
