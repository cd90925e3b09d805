import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { packageFile } from '../../system/package.js';

/** A file that the build puts beside the bundle. The sources use that of the last build. */
export function bundledFile(name: string): string {
  const beside = fileURLToPath(new URL(name, import.meta.url));
  return existsSync(beside) ? beside : packageFile('dist', name);
}
