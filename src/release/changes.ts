import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { ActorVersion } from 'apify-client';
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

/** Whether each source file of a version is the folder's, so that nobody has edited one in Apify Console. */
export function holdsFilesOf(folder: string, version: ActorVersion | undefined): boolean {
  if (version?.sourceType !== 'SOURCE_FILES' || !version.sourceFiles?.length) return false;
  return version.sourceFiles.every(({ name, format, content }) => {
    const file = join(folder, name);
    if (!existsSync(file)) return false;
    return statSync(file).isDirectory() || readFileSync(file, format === 'BASE64' ? 'base64' : 'utf8') === content;
  });
}
