import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { resolve } from 'node:path';

/** Tests run a fresh bundle of their own, which a rebuild of dist/ cannot pull from under them. */
export default function build() {
  const folder = resolve('.test-build', String(process.pid));
  execFileSync(process.execPath, ['--import', 'tsx', 'scripts/bundle.ts', folder], { stdio: 'inherit' });
  process.env.FIRSTCALL_TEST_BUILD = folder;
  return () => rmSync(folder, { recursive: true, force: true });
}
