// Usage: npm run bench [-- [--trial] all | name…]. Each benchmark has a process of its own.
import { spawnSync } from 'node:child_process';
import { parseArgs } from 'node:util';

const NAMES = 'check code commands watch page hosts live guard local-runs published subjects'.split(' ');

const { values, positionals: asked } = parseArgs({ allowPositionals: true, options: { trial: { type: 'boolean' } } });
const chosen = asked.includes('all') ? NAMES : asked.length > 0 ? asked : ['check'];
if (values.trial) {
  process.env.FIRSTCALL_BENCH_TRIAL = '1';
  console.log('A trial: one round on a few Actors, whatever the headings say. Its figures mean nothing.');
}

for (const name of chosen) {
  console.log(`\n${NAMES.includes(name) ? name : `There is no "${name}". Choose from all, ${NAMES.join(', ')}.`}`);
  const args = ['--import', 'tsx', `bench/${name}.ts`];
  if (!NAMES.includes(name) || spawnSync(process.execPath, args, { stdio: 'inherit' }).status !== 0)
    process.exitCode = 1;
}
