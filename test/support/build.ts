import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join, resolve } from 'node:path';

/** Tests run a fresh bundle of their own, which a rebuild of dist/ cannot pull from under them. */
export default function build() {
  const folder = resolve('.test-build', String(process.pid));
  execFileSync(process.execPath, ['--import', 'tsx', 'scripts/bundle.ts', folder], { stdio: 'inherit' });
  process.env.FIRSTCALL_TEST_BUILD = folder;
  // The tests start the same programs hundreds of times.
  process.env.NODE_COMPILE_CACHE = join(folder, 'compile-cache');
  return () => rmSync(folder, { recursive: true, force: true });
}
