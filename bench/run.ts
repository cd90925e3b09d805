// Usage: npm run bench [-- all | name…]. Each benchmark has a process of its own.
import { spawnSync } from 'node:child_process';

const NAMES = ['check', 'commands', 'watch', 'page', 'hosts', 'live', 'guard', 'local-runs', 'published'];
const asked = process.argv.slice(2);
const chosen = asked.includes('all') ? NAMES : asked.length > 0 ? asked : ['check'];

for (const name of chosen) {
  console.log(`\n${NAMES.includes(name) ? name : `There is no "${name}". Choose from all, ${NAMES.join(', ')}.`}`);
  const args = ['--import', 'tsx', `bench/${name}.ts`];
  if (!NAMES.includes(name) || spawnSync(process.execPath, args, { stdio: 'inherit' }).status !== 0)
    process.exitCode = 1;
}
