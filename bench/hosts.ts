// What the host profiles cost for each Actor. Usage: tsx bench/hosts.ts [folder of Actors]
import { examineTarget } from '../src/check.js';
import { describeHosts } from '../src/hosts/index.js';
import { loadTargets } from '../src/index.js';

const ROUNDS = 30;
const targets = await loadTargets([process.argv[2] ?? 'examples']);

function medianMicroseconds(hosts: string[]): number {
  const examinations = targets.map((target) => examineTarget(target, { config: { hosts } }));
  const repeats = Math.ceil(200 / examinations.length);
  const rounds = Array.from({ length: ROUNDS }, () => {
    // A copy each time, because what is worked out for an examination is kept.
    const fresh = Array.from({ length: repeats }, () => examinations.map((one) => ({ ...one }))).flat();
    const start = performance.now();
    for (const examination of fresh) describeHosts(examination);
    return ((performance.now() - start) * 1000) / fresh.length;
  });
  return Math.round(rounds.sort((a, b) => a - b)[ROUNDS / 2] ?? 0);
}

console.table({
  'no --host': { actors: targets.length, 'µs per Actor': medianMicroseconds([]) },
  '--host all': { actors: targets.length, 'µs per Actor': medianMicroseconds(['all']) },
});
