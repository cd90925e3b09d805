import { statSync } from 'node:fs';
import { globSync } from 'tinyglobby';
import type { Attempt } from './journal.js';

/** No part of an Actor's source. */
const IGNORED = ['.git/**', 'node_modules/**', 'storage/**', 'apify_storage/**', '**/.firstcall/**'];

/** Whether the folder is as it was at a push. Folders count too, since their times show a deleted file. */
export function isUnchangedSince({ pushedAt }: Attempt, folder: string): boolean {
  const paths = globSync('**', { cwd: folder, ignore: IGNORED, dot: true, onlyFiles: false, absolute: true });
  return [folder, ...paths].every((path) => {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats !== undefined && Math.floor(stats.ctimeMs) <= Date.parse(pushedAt);
  });
}
