import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { packageFile } from './package.js';

/** A file that the build puts beside the bundle. The sources use that of the tests' build, or of the last one. */
export function bundledFile(name: string): string {
  const beside = join(import.meta.dirname, name);
  return existsSync(beside) ? beside : join(process.env.FIRSTCALL_TEST_BUILD ?? packageFile('dist'), name);
}
